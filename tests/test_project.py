"""The shape of the code, and the fuzzers in brief."""

import ast
import subprocess
import sys
from typing import get_args

import pytest
from conftest import ROOT, seeds
from fuzzing import FUZZERS, attempt

from edscript.lang.values.kinds import KINDS, Value

LAYERS = [
    "version",
    "base",
    "dice",
    "lang",
    "odds",
    "earthdawn",
    "readers",
    "screen",
    "check",
    "report",
    "table",
    "doors",
]


def layers_imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            for alias in node.names:
                package, layer, *_ = f"{getattr(node, 'module', '')}.{alias.name}.".lstrip(".").split(".")
                if package == "edscript":
                    yield LAYERS.index(layer) if layer in LAYERS else len(LAYERS)  # the package itself is the top


@pytest.mark.parametrize(
    "line",
    [
        "import edscript.doors.cli",
        "from edscript import doors",
        "def f():\n from edscript.doors.cli import main",
        "import edscript",
    ],
)
def test_every_way_to_import_is_seen(line):
    assert max(layers_imported(line)) >= LAYERS.index("doors")


@pytest.mark.xfail(reason="the game still imports the screen")
def test_imports_run_one_way():
    for path in (ROOT / "edscript").rglob("*.py"):
        layer = path.relative_to(ROOT / "edscript").parts[0].removesuffix(".py")
        if not layer.startswith("__"):
            assert max(layers_imported(path.read_text(encoding="utf-8")), default=0) <= LAYERS.index(layer), path


def test_the_game_does_not_import_the_odds():
    for path in (ROOT / "edscript/earthdawn").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert LAYERS.index("odds") not in layers_imported(source) and "run.explorer" not in source, path


def test_each_kind_of_value_has_its_row():
    assert set(get_args(Value)) == set(KINDS)


def test_a_plain_roll_loads_no_sentences():
    code = "import sys; from edscript.doors.cli import main; main(['test step 15 vs 10']); print(*sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)  # fills the cache
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "edscript.table.language" in loaded
    assert [name for name in loaded if name == "lark" or ".talk" in name or "interp.sentences" in name] == []


@pytest.mark.parametrize("fuzzer", FUZZERS)
def test_fuzzing(fuzzer, tmp_path):
    for seed in seeds(FUZZERS[fuzzer]):
        attempt(fuzzer, seed, tmp_path)
