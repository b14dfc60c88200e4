"""Who acts first."""

from collections.abc import Mapping
from typing import NamedTuple

from edscript.base.errors import Error, Span
from edscript.base.journal import ABSENT
from edscript.base.text import some_of
from edscript.dice.notation import Dice
from edscript.earthdawn.model.deed import Deed, Feed
from edscript.earthdawn.model.pools import rollable
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.rolls.clauses import targets_in
from edscript.earthdawn.rolls.feeding import add_totals, finish_rolls
from edscript.earthdawn.rolls.rolling import make_roll
from edscript.earthdawn.sheets import fields, health
from edscript.earthdawn.sheets.effects import use_up
from edscript.earthdawn.sheets.modifiers import EFFECTS, Status, during, latest, modifiers, remembered, status
from edscript.earthdawn.terms.keys import INITIATIVE
from edscript.lang.interp.registry import Registry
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
        step, (sheet.original or sheet, step.number, step.riders, modifiers(run, now, INITIATIVE.tags, step.fields))
    )


def roll_initiative(run: GameRun, deed: Deed, able: list[Sheet], given: Mapping[Sheet, int]) -> list[Sharing]:
    """In the order listed. `given` has the totals that players rolled."""
    groups: dict[object, tuple[list[Sheet], Step | Dice]] = {}
    may_share = deed.is_grouped and int not in map(type, deed.boost.extras)
    for sheet in able:
        run.fuel -= 8
        step, alike = remembered(run, during(run, deed, sheet), "entrant", _entrant)
        key = sheet if not may_share else (alike, given[sheet]) if sheet in given else alike
        groups.setdefault(key, ([], step))[0].append(sheet)
    rolled = []
    for group, step in groups.values():
        its_deed = deed
        if group[0] in given:
            its_deed = Deed(deed.span, deed)
            add_totals(run, its_deed, given[group[0]])
        rolled.append((group, make_roll(run, its_deed, INITIATIVE, step, deed.boost)))
        for sheet in group:
            if EFFECTS in sheet.values:
                use_up(run, status(run, sheet), INITIATIVE.tags)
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
    turns = tuple(Turn(tuple(sheet.title for sheet in group), roll) for group, roll in groups)
    left_out = tuple(sheet.title for sheet in out)
    size = sum(printed_size(turn.roll) + sum(map(len, turn.names)) for turn in turns) + sum(map(len, left_out))
    run.emit(Initiative(turns, left_out, label), 20 + size + len(label or ""))


def _drop_totals_of(run: GameRun, feed: Feed, out: list[Sheet], listed: list[Sheet], span: Span) -> None:
    """With a total for everyone in the list, each goes to its own."""
    is_out = set(out)
    kept = [(sheet, total) for sheet, total in zip(listed, feed.totals, strict=True) if sheet not in is_out]
    run.journal.set(feed, "totals", tuple(total for _, total in kept))
    got = some_of([f"{sheet.title} got {total}" for sheet, total in kept], 12) or "nobody got one"
    message = f"{some_of([sheet.title for sheet in out], 5)} cannot act, so that total is left out, and {got}."
    run.warn(Error("value", message, None, span))


def warn_of_shifted_totals(
    run: GameRun, listed: list[Sheet], out: list[Sheet], groups: list[Sharing], span: Span
) -> None:
    """Whoever is out gets no total, so each later one goes to the next in the list."""
    fed = [(sheets[0], roll) for sheets, roll in groups if roll.given or BY_HAND in roll.notes]
    if fed and listed.index(out[0]) < listed.index(fed[-1][0]):
        got = some_of([f"{sheet.title} got {roll.total}" for sheet, roll in fed], 12)
        message = f"{some_of([sheet.title for sheet in out], 5)} cannot act and got no total, so {got}."
        run.warn(Error("value", message, "If that is wrong, give totals only for those who can act.", span))


@additions.verb(
    "initiative LIST",
    "initiative [leandra, orks] grouped",
    clauses="plain grouped with karma flat rolled given for",
    is_field=True,
    spoken=r"$|order$|(given )?[^\W\d][\w ]{0,40} \d+,",
)
def _initiative(run: GameRun, deed: Deed) -> Value:
    """Rolls for each character who can act, prints the order, and gives the characters in that order."""
    listed, feed = targets_in(run, deed.subject, "`initiative`"), deed.feed if deed.owns_its_feed else None
    able = health.able(run, listed)
    is_able = set(able)
    out = [sheet for sheet in listed if sheet not in is_able] if feed or not run.hushed else []
    each_has_a_total = feed and len(feed.totals) == len(listed) and not deed.is_grouped
    if out and feed and each_has_a_total:
        _drop_totals_of(run, feed, out, listed, deed.span)
    groups = roll_initiative(run, deed, able, {})
    if out and feed and not each_has_a_total:
        warn_of_shifted_totals(run, listed, out, groups, deed.span)
    finish_rolls(run, deed)
    groups = in_order(run, groups)
    ordered = [sheet for group, _ in groups for sheet in group]
    value = Items(ordered, len(ordered))
    if not run.hushed:
        run.just_printed = value
        report_order(run, groups, out, deed.label)
    return value
