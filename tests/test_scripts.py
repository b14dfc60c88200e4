"""The language, tested in the language. Each paragraph of tests/scripts/*.eds is a case; its comments say what to expect."""

import json
import re
from pathlib import Path

import pytest

import edscript

FOLDER = Path(__file__).with_name("scripts")
CAST = (FOLDER / "cast.eds").read_text(encoding="utf-8")
CASES = [
    pytest.param(case[0], id=f"{path.stem}:{text.count(chr(10), 0, case.start()) + 1}")
    for path in sorted(FOLDER.glob("*.eds"))
    if path.stem != "cast" and (text := path.read_text(encoding="utf-8"))
    for case in re.finditer(r"(?:.+\n)+", text)
]


@pytest.mark.parametrize("source", CASES)
def test_case(source):
    wanted = dict(re.findall(r"(?m)^# (\w+): (.*)", source))
    assert wanted.keys() & {"value", "prints", "error"} and wanted.keys() <= {"value", "prints", "error", "dice"}
    # Without `# dice:` the list is empty, so a case that rolls by accident fails.
    dice = [int(face) for face in wanted.get("dice", "").split()]
    if "error" in wanted:
        kind, _, words = wanted["error"].partition(" ")
        with pytest.raises(edscript.Error) as caught:
            edscript.evaluate(CAST + source, dice=dice, seed=1)
        assert (caught.value.kind, words in str(caught.value)) == (kind, True), str(caught.value)
        assert caught.value.line > CAST.count("\n")
        return
    outcome = edscript.evaluate(CAST + source, dice=dice, seed=1, limits=edscript.Limits(work=5_000_000))
    if "value" in wanted:
        assert json.dumps(outcome.to_dict()["value"], ensure_ascii=False) == wanted["value"]
    assert wanted.get("prints", "") in str(outcome)
