"""The game's clock. A round moves it by its length, and effects run out on it."""

from collections.abc import Callable, Iterable

from edscript.base.errors import Error
from edscript.earthdawn.combat.effects import effects_on, end, fire, held, hold
from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets import fields
from edscript.earthdawn.sheets.health import state
from edscript.earthdawn.sheets.modifiers import status
from edscript.lang.values.conversions import checked_number
from edscript.lang.values.definitions import Effect
from edscript.lang.values.sheet import Sheet


def _each_round(run: GameRun, sheets: Iterable[Sheet]) -> list[tuple[Sheet, Effect]]:
    """The effects, conditions and traits of the living that do something at the end of a round."""
    found = []
    for sheet in dict.fromkeys((*run.play.affected, *sheets)):
        now = status(run, sheet)
        run.spend(3 + len(now.effects))
        for effect in now.effects + now.aimed:
            if effect.maker and "round_end" in effect.maker.handlers and state(run, sheet) != "dead":
                found.append((sheet, effect))
    return found


def _runs_out(sheet: Sheet, effect: Effect) -> bool:
    return any(each.name == effect.name and each.seconds is not None for each in held(sheet))


def _move(run: GameRun, seconds: int) -> None:
    run.journal.set(run.play, "clock", checked_number(run, run.play.clock + seconds))
    for sheet in run.play.affected:
        run.spend(5 + len(effects := held(sheet)))
        if any(each.seconds is not None for each in effects):
            hold(
                run,
                sheet,
                [each if each.seconds is None else each._replace(seconds=each.seconds - seconds) for each in effects],
            )


def expire(run: GameRun, has_run_out: Callable[[Effect], bool]) -> None:
    for sheet in run.play.affected:
        for effect in [each for each in effects_on(run, sheet) if each.seconds is not None and has_run_out(each)]:
            end_one(run, sheet, effect)


def end_one(run: GameRun, sheet: Sheet, effect: Effect) -> None:
    if "hidden" not in effect.keys and not run.hushed and state(run, sheet) != "dead":
        run.tell(
            "effect", f"{fields.title(sheet)}: {effect.title} ends.", who=sheet.name, effect=effect.title, ended=True
        )
    end(run, sheet, effect)


def pass_round(run: GameRun, sheets: Iterable[Sheet]) -> None:
    """`sheets` may have conditions or traits with handlers, which the clock does not keep track of."""
    _move(run, run.play.edition.settings["round.seconds"])
    for sheet, effect in _each_round(run, sheets):
        if state(run, sheet) != "dead":
            fire(run, sheet, [effect], "round_end")
    expire(run, lambda effect: (effect.seconds or 0) <= 0)


def pass_time(run: GameRun, everyone: Iterable[Sheet], seconds: int, *, in_rounds: bool) -> None:
    """Round by round for as long as something acts each round, and the rest at once.

    Over minutes or more, an effect that acts each round and has no end would kill, so it is left to the gamemaster.
    """
    length, sheets = run.play.edition.settings["round.seconds"], [sheet for sheet, _ in _each_round(run, everyone)]
    while seconds >= length and any(in_rounds or _runs_out(*each) for each in _each_round(run, sheets)):
        pass_round(run, sheets)
        seconds -= length
    for sheet, effect in _each_round(run, sheets) if seconds >= length else ():
        message = f"{fields.title(sheet)} still has {effect.title}, which was not played through all of this time."
        run.warn(Error("value", message, "`wait 3 rounds` plays it round by round.", run.said_at))
    _move(run, seconds)
    expire(run, lambda effect: (effect.seconds or 0) <= 0)
