"""The functions that the rules for spells are written with."""

from collections import Counter
from typing import cast

from edscript.base.errors import Error, shorten, suggest
from edscript.base.journal import ABSENT
from edscript.base.text import to_name
from edscript.earthdawn.library.definers import SPELL_NAMES
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.difficulty import heed
from edscript.earthdawn.sheets import access
from edscript.earthdawn.sheets.effect_keys import checked
from edscript.earthdawn.sheets.effects import effect_of, effect_text, effects_on, end, held, hold
from edscript.earthdawn.sheets.modifiers import during
from edscript.earthdawn.terms.fields import NUMBERS, canonical
from edscript.earthdawn.terms.keys import KEYS
from edscript.earthdawn.workings.arguments import listed
from edscript.lang.interp.nodes.calls import invoke, with_defaults
from edscript.lang.interp.registry import Registry
from edscript.lang.values.answers import Record
from edscript.lang.values.conversions import as_text, characters, one_character, text_of, wrong_kind
from edscript.lang.values.definitions import Effect, Macro, Signature
from edscript.lang.values.items import Items, checked_list
from edscript.lang.values.kinds import Value
from edscript.lang.values.sheet import Sheet

additions = Registry()

_USUAL_CHOICES = ("effect", "duration", "targets", "range", "area")
_UNSAID: dict[str, Value] = {
    **dict.fromkeys(("circle", "weaving", "reattuning", "difficulty", "targets", "choices")),
    **dict.fromkeys(("least_difficulty", "several_targets")),
    "threads": 0,
    "thread_targets": 1,
    "on_self": False,
}


def _spell(value: Value, user: str) -> Macro:
    if not isinstance(value, Macro):
        raise wrong_kind(user, "a spell", value)
    return value


@additions.built_in("spell_figures(spell)", "spell spark(circle = 2) { }; spell_figures(spark).circle")
def _spell_figures(run: GameRun, spell: Value) -> Value:
    """A spell's `.name` and its heading's figures. `.work(target, power, rank, extra, extra_threads)` runs it."""
    macro = _spell(spell, "`spell_figures`")
    name, figures = macro.signature.name, _UNSAID | with_defaults(run, macro, {})
    signature = Signature(name, SPELL_NAMES, frozenset(SPELL_NAMES) - {"threads_for"}, name)
    choices = figures["choices"]

    def all_for_effect(run: GameRun, scope: object, given: dict[str, Value]) -> Value:
        return Record("record", _counted(run, choices, Items()).fields | {"effect": given["extra_threads"]})

    work = Macro(macro.node, signature, macro.defaults | {"threads_for": all_for_effect}, macro.body, macro.scope, {})
    return Record("spell", figures | {"name": spell_name(run, macro), "work": work})


def _counted(run: GameRun, choices: Value, bought: Value) -> Record:
    """How many extra threads there are for each thing that one can buy."""
    offered, taken = listed(choices or Items()), listed(bought)
    run.spend(3 + 3 * len(offered) + 3 * len(taken))
    counts = Counter(to_name(as_text(each, "A choice")[:200]) for each in taken)
    names = (*_USUAL_CHOICES, *(to_name(as_text(each, "A choice")[:200]) for each in offered))
    return Record("record", {name: counts[name] for name in names})


@additions.built_in("spell_named(text)", 'spell frost_nip { }; spell_figures(spell_named("Frost Nip")).name')
def _spell_named(run: GameRun, text: Value) -> Value:
    """The spell that has this name, however it is spelt on a sheet; or none."""
    name, definitions = to_name(as_text(text, "`spell_named`")[:200]), run.play.definitions
    run.spend(10 + len(name) // 2)
    # A sentence's free words have lost the apostrophe of `hunter's eye`.
    spellings = (name, f"{name}_spell", name.replace("s_", "_s_", 1))
    return next(filter(None, (definitions.get(f"spell {each}") for each in spellings)), None)


@additions.built_in("known_spells(character)", "spell spark { }; len(known_spells(leandra))")
def known_spells(run: GameRun, character: Value) -> Items:
    """The spells that its `spells` field names, as a list or a text. Without that field, all that are defined."""
    own = access.read_field(run, one_character(character, "`known_spells`"), "spells")
    text = "" if own is ABSENT else text_of(run, own)
    spells = [macro for macro in run.play.definitions.values() if macro.word == "spell"]
    run.spend(len(run.play.definitions) + len(text) // 4 + len(text) * len(spells) // 500)
    names = f"_{to_name(text)}_"
    return Items([macro for macro in spells if own is ABSENT or f"_{macro.signature.name}_" in names])


@additions.built_in(
    "changes(NAME = VALUE, ...)", 'ork gets changes(armor = 2, initiative = -1) for 3 rounds as "Stone Hide"'
)
def _changes(run: GameRun, named: dict[str, Value]) -> Value:
    """An effect that is made on the spot, with these keys. With none, it only counts its time."""
    if "" in named:
        raise Error("value", "`changes` needs a name for each value.", "For example, `changes(armor = 2)`.")
    run.spend(5 + 5 * len(named))
    keys = {canonical(name): checked(canonical(name), value) for name, value in named.items()}
    abilities = run.play.edition.table("abilities")
    for key in keys if not run.hushed else ():
        if not (key in KEYS or key in NUMBERS or key in abilities or _is_on_a_sheet(run, key)):
            run.spend(2_000)
            run.object_to(f"No sheet has `{shorten(key)}`, so it changes nothing.", suggest(key, [*KEYS, *abilities]))
    return Effect("changes", keys)


def _is_on_a_sheet(run: GameRun, field: str) -> bool:
    run.spend(len(run.top.values) // 2)
    return any(type(each) is Sheet and each.stored(field) is not ABSENT for each in run.top.values.values())


@additions.built_in("effect_on(character, name)", 'ork is harried for 2 rounds; effect_on(ork, "harried").seconds')
def _effect_on(run: GameRun, character: Value, name: Value) -> Value:
    """None, unless the character has this condition or effect. `.seconds` is its time left, or none if it has no
    end. `.text` is its name with that time."""
    wanted = name_of_effect(run, name)
    effects = effects_on(run, one_character(character, "`effect_on`"))
    run.spend(10 + len(effects))
    found = next((each for each in effects if each.name == wanted), None)
    return found and Record("record", {"name": found.title, "seconds": found.seconds, "text": effect_text(run, found)})


@additions.built_in("each_modifier(character, key)", 'ork is harried; each_modifier(ork, "tests")')
def _each_modifier(run: GameRun, character: Value, key: Value) -> Value:
    """Like `modifier`, but a list of what each effect and option says for the key."""
    now, name = during(run, run.deed, one_character(character, "`each_modifier`")), as_text(key, "`each_modifier`")
    run.spend(2 + len(now.effects))
    values = [effect.keys[name] for effect in now.effects if name in effect.keys]
    if values:
        heed(run, run.deed, name)
    return checked_list(run, Items(values))


@additions.built_in("split(text, separator)", 'split("fire and ice", " and ")')
def _split(run: GameRun, text: Value, separator: Value) -> Value:
    """The parts of a text, without the spaces around them. It is the opposite of `join`."""
    whole, between = as_text(text, "`split`"), as_text(separator, "`split`")
    if not between:
        raise Error("value", "`split` needs a separator.", 'For example, `split(text, ",")`.')
    run.spend(2 + len(whole) // 50 + whole.count(between))
    return checked_list(run, Items(part.strip() for part in whole.split(between)))


def work_spell(
    run: GameRun, spell: Value, target: Value, power: Value, rank: Value, extra: Value, bought: Value
) -> None:
    """Runs a spell's block, and marks the effects that it puts on anyone, so that `dispels` finds them."""
    figures = cast(Record, _spell_figures(run, spell)).fields
    threads_for = _counted(run, figures["choices"], bought)
    given = (target, power, rank, extra, threads_for.fields["effect"], threads_for)
    before = {sheet: held(sheet) for sheet in run.play.affected}
    invoke(run, cast(Macro, figures["work"]), dict(zip(SPELL_NAMES, given, strict=True)), run.place)
    mark: dict[str, Value] = {"of_spell": _spell(spell, "This rule").signature.name}
    for sheet in run.play.affected:
        earlier, effects = {each.title: each for each in before.get(sheet, ())}, held(sheet)
        run.spend(2 + 2 * len(effects))
        are_new = [_is_new(each, earlier.get(each.title), before.get(sheet, [])) for each in effects]
        if any(are_new):
            pairs = zip(effects, are_new, strict=True)
            hold(run, sheet, [each._replace(keys=each.keys | mark) if is_new else each for each, is_new in pairs])


def _is_new(effect: Effect, namesake: Effect | None, earlier: list[Effect]) -> bool:
    """One that has only lost some time, or a key that a roll of the spell used up, is not the spell's."""
    if namesake is None:
        return True
    if any(effect is each for each in earlier):
        return False
    lost = namesake.keys.keys() - effect.keys.keys()
    is_used_up = any(key.startswith("next_") for key in lost)
    return not is_used_up and (effect.keys != namesake.keys or (effect.seconds or 0) > (namesake.seconds or 0))


def _effects_of(run: GameRun, spell: Value, sheet: Sheet) -> list[Effect]:
    """Those that its casting put on, and any that the gamemaster has put on under its name."""
    name, effects = _spell(spell, "This rule").signature.name, held(sheet)
    run.spend(2 + len(effects))
    return [each for each in effects if name in (each.keys.get("of_spell"), each.name)]


def under_spell(run: GameRun, spell: Value, among: Value) -> Value:
    """Those who have an effect of the spell. If `among` is none, everyone is looked at."""
    sheets = run.play.affected if among is None else characters(run, among, "This rule")
    return Items([sheet for sheet in sheets if _effects_of(run, spell, sheet)])


def key_of_spell(run: GameRun, spell: Value, character: Value, key: Value) -> Value:
    """What the spell's effect on the character says for a key; or none. An effect gets the name of the spell's."""
    name = as_text(key, "This rule")
    for effect in _effects_of(run, spell, one_character(character, "This rule")):
        if (value := effect.keys.get(name)) is not None:
            return value._replace(title=effect.title) if isinstance(value, Effect) else value
    return None


def end_spell(run: GameRun, spell: Value, character: Value) -> None:
    sheet = one_character(character, "This rule")
    for effect in _effects_of(run, spell, sheet):
        end(run, sheet, effect)


def spell_name(run: GameRun, spell: Value) -> Value:
    """Unlike `spell_figures`, it also works for a spell whose figures the gamemaster has yet to give."""
    return _spell(spell, "This rule").signature.name.replace("_s_", "'s ").replace("_", " ")


def name_of_effect(run: GameRun, effect: Value) -> Value:
    run.spend(2 + (min(len(effect), 200) // 2 if isinstance(effect, str) else 0))
    return to_name(effect[:200]) if isinstance(effect, str) else effect_of(run, effect).name


FUNCTIONS = (name_of_effect, spell_name, work_spell, under_spell, key_of_spell, end_spell)
