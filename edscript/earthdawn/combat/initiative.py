"""Who acts first."""

from collections.abc import Mapping
from typing import NamedTuple

from edscript.base.errors import Error, Span
from edscript.base.journal import ABSENT
from edscript.base.text import some_of
from edscript.dice.notation import Dice
from edscript.earthdawn.combat.effects import use_up
from edscript.earthdawn.model.run import Feed, GameRun
from edscript.earthdawn.rolls.operands import Operands
from edscript.earthdawn.rolls.rolling import make_roll, rollable
from edscript.earthdawn.sheets import fields, health
from edscript.earthdawn.sheets.modifiers import EFFECTS, Status, latest, modifiers, remembered, status
from edscript.lang.interp.registry import Registry
from edscript.lang.values.conversions import characters
from edscript.lang.values.events import Initiative, Turn, printed_size
from edscript.lang.values.items import Items
from edscript.lang.values.kinds import Value
from edscript.lang.values.results import BY_HAND, Result
from edscript.lang.values.sheet import Sheet
from edscript.lang.values.steps import Step

additions = Registry()
Sharing = tuple[list[Sheet], Result]  # those who share a roll


class _Entrant(NamedTuple):
    step: Step | Dice
    alike: object  # equal for copies that can share a roll: it must be the right step for each, and cost them nothing


def _entrant(run: GameRun, now: Status) -> _Entrant:
    own, sheet = latest(now, "next_initiative_using") or latest(now, "initiative_using"), now.sheet
    step = rollable(own or fields.require(run, sheet, "initiative"), "initiative")
    if not isinstance(step, Step) or step.strain:
        return _Entrant(step, sheet)
    return _Entrant(
        step, (sheet.original or sheet, step.number, step.riders, modifiers(run, now, "initiative", step.fields))
    )


def roll_initiative(run: GameRun, order: Operands, able: list[Sheet], given: Mapping[Sheet, int]) -> list[Sharing]:
    """In the order listed. `given` has the totals that players rolled."""
    groups: dict[object, tuple[list[Sheet], Step | Dice]] = {}
    may_share = order.grouped and int not in map(type, order.boost.extras)
    for sheet in able:
        run.fuel -= 8
        now = status(run, sheet)
        step, alike = now.gathered.get("entrant") or remembered(run, now, "entrant", _entrant)
        key = sheet if not may_share else (alike, given[sheet]) if sheet in given else alike
        groups.setdefault(key, ([], step))[0].append(sheet)
    rolled = []
    for group, step in groups.values():
        feed = order.feed
        if group[0] in given:
            order.feed = Feed((given[group[0]],))
        rolled.append((group, make_roll(run, order, "initiative", step, order.boost)))
        if group[0] in given:
            order.feed = feed
        for sheet in group:
            if EFFECTS in sheet.values:
                use_up(run, status(run, sheet), "initiative")
    return rolled


def in_order(run: GameRun, groups: list[Sharing]) -> list[Sharing]:
    settings = run.play.edition.settings
    if settings["initiative.ties"] == "step" and settings["initiative.dexterity_first"]:
        groups = _by_dexterity(run, groups)
    elif settings["initiative.ties"] == "step":
        groups = sorted(groups, key=lambda group: -(group[1].pool.step or 0))
    return [groups[at] for at in run.chance.ranking([roll.as_throw() for _, roll in groups])]


def _by_dexterity(run: GameRun, groups: list[Sharing]) -> list[Sharing]:
    """The higher Dexterity value where both are known, then the higher step, then player characters."""
    groups = sorted(groups, key=lambda group: (-(group[1].pool.step or 0), not _is_a_players(run, group[0][0])))
    known = {
        at: value for at, (sheets, _) in enumerate(groups) if (value := fields.figure(run, sheets[0], "dex_value"))
    }
    # Those whose value is known are sorted among themselves, in the places that they hold.
    places = dict(zip(known, sorted(known, key=lambda at: -known[at]), strict=True))
    return [groups[places.get(at, at)] for at in range(len(groups))]


def _is_a_players(run: GameRun, sheet: Sheet) -> bool:
    if run.play.fight:
        return sheet in run.play.fight.allies[:100]
    return not sheet.original and any(
        sheet.stored(field) is not ABSENT for field in ("player", "discipline", "karma_points")
    )


def report_order(run: GameRun, groups: list[Sharing], out: list[Sheet], label: str | None) -> None:
    turns = tuple(Turn(tuple(sheet.name for sheet in group), roll) for group, roll in groups)
    left_out = tuple(sheet.name for sheet in out)
    size = sum(printed_size(turn.roll) + sum(map(len, turn.names)) for turn in turns) + sum(map(len, left_out))
    run.emit(Initiative(turns, left_out, label), 20 + size + len(label or ""))


def _drop_totals_of(run: GameRun, order: Operands, out: list[Sheet], listed: list[Sheet]) -> None:
    """With a total for everyone in the list, each goes to its own."""
    assert order.feed
    is_out = set(out)
    kept = [(sheet, total) for sheet, total in zip(listed, order.feed.totals, strict=True) if sheet not in is_out]
    order.feed = order.feed._replace(totals=tuple(total for _, total in kept))
    got = some_of([f"{sheet.name} got {total}" for sheet, total in kept], 12) or "nobody got one"
    message = f"{some_of([sheet.name for sheet in out], 5)} cannot act, so that total is left out, and {got}."
    run.warn(Error("value", message, None, order.span))


def warn_of_shifted_totals(
    run: GameRun, listed: list[Sheet], out: list[Sheet], groups: list[Sharing], span: Span
) -> None:
    """Whoever is out gets no total, so each later one goes to the next in the list."""
    fed = [(sheets[0], roll) for sheets, roll in groups if roll.given or BY_HAND in roll.notes]
    if fed and listed.index(out[0]) < listed.index(fed[-1][0]):
        got = some_of([f"{sheet.name} got {roll.total}" for sheet, roll in fed], 12)
        message = f"{some_of([sheet.name for sheet in out], 5)} cannot act and got no total, so {got}."
        run.warn(Error("value", message, "If that is wrong, give totals only for those who can act.", span))


@additions.verb(
    "initiative LIST",
    "initiative [leandra, orks] grouped",
    clauses="plain grouped with karma flat rolled given for",
    is_field=True,
    spoken=r"$|order$|(given )?[^\W\d][\w ]{0,40} \d+,",
)
def _initiative(run: GameRun, order: Operands, span: Span) -> Value:
    """Rolls for each character who can act, prints the order, and gives the characters in that order."""
    listed = characters(run, order.subject, "`initiative`")
    able = health.able(run, listed)
    is_able = set(able)
    out = [sheet for sheet in listed if sheet not in is_able] if order.feed or not run.hushed else []
    each_has_a_total = order.feed and len(order.feed.totals) == len(listed) and not order.grouped
    if out and each_has_a_total:
        _drop_totals_of(run, order, out, listed)
    groups = roll_initiative(run, order, able, {})
    if out and order.feed and not each_has_a_total:
        warn_of_shifted_totals(run, listed, out, groups, span)
    order.finish(run)
    groups = in_order(run, groups)
    ordered = [sheet for group, _ in groups for sheet in group]
    value = Items(ordered, len(ordered))
    if not run.hushed:
        run.just_printed = value
        report_order(run, groups, out, order.label)
    return value
