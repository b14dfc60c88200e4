"""Checks the keys of a script's effects and options: what each takes, and whether anything reads it."""

from edscript.base.errors import Error, Source, locate, nearest, shorten
from edscript.base.journal import ABSENT
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.terms.fields import COUNTS, KNOWN, NUMBERS, canonical, field_name, meant_by
from edscript.earthdawn.terms.keys import KEYS
from edscript.lang.interp.resolver import Resolver
from edscript.lang.interp.run import SILENT
from edscript.lang.syntax import tree
from edscript.lang.values.conversions import as_text, one_character, whole
from edscript.lang.values.definitions import Macro
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Owned, Step


def checked(key: str, value: Value) -> Value:
    """A step or a roll counts as its number, but for the keys that stand in for a step."""
    takes = KEYS[key].takes if key in KEYS else "amount" if key in NUMBERS else "step" if key.endswith("_using") else ""
    if takes in ("step", "anything") or (value is None and key == "source"):
        return value
    if takes == "character":
        return one_character(value[0] if type(value) is Items and len(value) == 1 else value, f"`{key}`")
    if takes == "count":
        return _name_of_a_count(key, value)
    if isinstance(value, Step):
        return value.number
    return whole(value, f"`{key}`") if takes == "amount" or isinstance(value, Owned | Result | float) else value


def _name_of_a_count(key: str, value: Value) -> str:
    field = field_name(as_text(value, f"`{key}`")[:200])
    if not field or (field in KNOWN and field not in COUNTS):
        raise Error("value", f"`{key}` needs the name of a count.", 'For example `"stun_taken"`, or one of your own.')
    return field


def doubt_keys(run: GameRun, node: tree.Definition, names: Resolver) -> None:
    """Warn of each key of an `effect`, a `trait` or an `option` that would do nothing."""
    for entry in node.body.statements if run.hushed != SILENT else ():
        if isinstance(entry, tree.Let):
            key = canonical(entry.name.name)
            doubt = _misplaced(node.word, key) if key in KEYS or key in NUMBERS else _unread(run, key, node, names)
            if doubt:
                run.warn(locate(doubt, entry.name.span))


def _misplaced(word: str, name: str) -> Error | None:
    if name in COUNTS and name != "recovery_tests":
        return Error("name", f"`{name}` is a count, which no key changes.", "Change it in a block such as `on turn`.")
    key = KEYS.get(name)
    if key is None or key.belongs_to in ("", "option" if word == "option" else "effect"):
        return None
    if word == "effect" and not key.clause:
        return None  # an effect can also be said as an option
    return Error(
        "name",
        f"The rules only read `{name}` in an {key.belongs_to}.",
        f"Leave it out, or make this an {key.belongs_to}.",
    )


def _unread(run: GameRun, key: str, node: tree.Definition, names: Resolver) -> Error | None:
    if _is_a_field(run, key, names) or _is_asked_for(run, key, node.span[0]):
        return None
    run.spend(500)
    meant = nearest(key, sorted(KEYS), 0.7 if key.startswith("next_") else 0.8) or meant_by(key)
    hint = (
        f"Did you mean `{meant}`?"
        if meant
        else f'`help keys` lists the keys. Read your own with `modifier(me, "{shorten(key)}")`.'
    )
    return Error("name", f"The rules do not read `{shorten(key)}`.", hint)


def _is_a_field(run: GameRun, key: str, names: Resolver) -> bool:
    """Of an ability, of a character that is known, or of one that the same script makes later."""
    run.spend(len(run.top.values) // 4 + len(names.frames) // 4)
    sheets = (each for each in (*run.top.values.values(), run.me) if type(each) is Sheet)
    made = (each.node for frame in names.frames for each in frame.declared.get(key, ()))
    return (
        key in run.play.edition.table("abilities")
        or any(sheet.stored(key) is not ABSENT for sheet in sheets)
        or any(isinstance(node, tree.Character) for node in made)
    )


def _is_asked_for(run: GameRun, key: str, own: Source) -> bool:
    """`modifier` is given a key in quotes, so one that no script has in quotes is read by none."""
    known = (*run.play.definitions.values(), *run.top.values.values())
    sources = {own, *(each.node.span[0] for each in known if type(each) is Macro)}
    run.spend(len(known) // 4 + sum(len(each.text) for each in sources) // 200 + 300)
    if any(f'"{key}"' in source.text for source in sources):
        return True
    library = {each.node.span[0] for each in run.registry.game.library(run).definitions.values()}
    return any(f'"{key}"' in source.text for source in library)
