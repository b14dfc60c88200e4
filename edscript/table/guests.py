"""A host's bindings that have joined a fight. Later bindings of the same name go on from what play has done to them."""

from collections import Counter

from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.sheets.characters import take_figures
from edscript.lang.values.items import Items
from edscript.lang.values.sheet import Sheet


def _among(bindings: Sheet) -> dict[str, Sheet]:
    """Each by its `name`. One that has none, or shares it, also goes by the key that it was given under."""
    sheets = [bindings] if bindings.name else []
    for value in bindings.figures.values():
        if type(value) is Sheet:
            sheets.append(value)
        elif type(value) is Items:
            sheets += [each for each in value if type(each) is Sheet and "name" in each.figures]
    names = [str(sheet.figures.get("name") or "") for sheet in sheets]
    count = Counter(names)
    labels = [
        name if name and count[name] == 1 else f"{sheet.key}\n{name}" for sheet, name in zip(sheets, names, strict=True)
    ]
    count = Counter(labels)
    return {label: sheet for label, sheet in zip(labels, sheets, strict=True) if count[label] == 1}


def welcome(run: GameRun, bindings: Sheet) -> Sheet:
    """The bindings, with each guest in the place of its new sheet, whose figures it takes."""
    known: dict[Sheet, Sheet] = {}
    for label, sheet in _among(bindings).items():
        guest = run.play.guests.get(label)
        if guest and guest is not sheet and not sheet.values:
            known[sheet] = guest
    for field, value in bindings.figures.items():
        if type(value) is Sheet:
            bindings.figures[field] = known.get(value, value)
        elif type(value) is Items and known:
            bindings.figures[field] = Items([known.get(each, each) if type(each) is Sheet else each for each in value])
    for sheet, guest in known.items():
        run.spend(len(sheet.figures))
        take_figures(run, guest, sheet.figures)
    return known.get(bindings, bindings)


def remember(run: GameRun, bindings: Sheet | None) -> None:
    """After a run. Outside the fight, only those with a `name` stay guests: the next `ork` is another ork."""
    if (run.play, "fight") not in run.journal.changes:
        return
    members = {*run.play.fight.members} if run.play.fight else set()
    # One who has come and gone within this run is known by what play has done to them.
    guests = {
        label: each for label, each in (_among(bindings) if bindings else {}).items() if each in members or each.values
    }
    guests = run.play.guests | guests
    run.spend(len(members) + len(guests))
    kept = {label: each for label, each in guests.items() if each in members or "name" in each.figures}
    if kept != run.play.guests:
        run.journal.set(run.play, "guests", kept)
