"""Writes tests/frozen/state-3.json. Once a release has saved that format, the file must never change."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from conftest import COMMAND, ROOT
from test_state import FROZEN_3

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "night.eds").write_text(FROZEN_3, encoding="utf-8")
        subprocess.run(
            [*COMMAND, "--seed", "1", "--quiet", "--state", "night.json", "night.eds"], cwd=folder, check=True
        )
        shutil.copy(Path(folder, "night.json"), ROOT / "tests/frozen/state-3.json")
