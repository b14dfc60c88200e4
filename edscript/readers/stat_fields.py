"""A stat block's pairs as the fields of a character."""

import re

from edscript.base.errors import nearest, shorten
from edscript.earthdawn.sheets.known import ARMORS, ATTRIBUTE_VALUES, DEFENSES, NUMBERS, RATINGS, field_name
from edscript.readers.draft import Draft, Drafts, Remark, Where
from edscript.readers.labels import LABELS, known_field, letters
from edscript.readers.stat_lines import BY_RATING, DICE, STEP, Line, Pair, tidy
from edscript.readers.stat_lists import read_list
from edscript.readers.stat_pairs import TIMES, VALUE, read_pairs

AS_PAIRS = "Figures are read as `Label: value`."
_TO_COMPARE = [label for label, field in LABELS.items() if field not in ATTRIBUTE_VALUES]
_STEP = rf"({STEP})(?: ?/ ?{DICE})?+"
_STRIKE = re.compile(rf"{_STEP}(?: ?\((?!rank)(?:{_STEP}(?![dDwW]\d))?[,;]? ?([^()]*)\)([^\d:]*))?")
_RANK = re.compile(r" \(rank ([^()]*)\)")
_LISTS = ("powers", "talents", "skills")
_LONGEST_TEXT = 20_000


def _formula(text: str) -> str:
    """`2 × SR` as edscript."""
    if not re.fullmatch(BY_RATING, text):
        return text
    return "sr + 0" if text == "SR" else text.lower().replace("×", "*").replace("–", "-").replace("−", "-")


def _counted(label: str) -> tuple[str, str | None]:
    times = TIMES.search(label)
    return (label[: times.start()], times[1]) if times else (label, None)


class Block:
    def __init__(self, draft: Draft, drafts: Drafts) -> None:
        self.draft = draft
        self.warn = drafts.warn
        self.last: Pair | None = None
        self.actions: Pair | None = None
        self.listing = ""  # `powers`, `talents` or `skills`, while their items come
        self.under = ""  # `attack` or `damage`, while attacks are listed under that label
        self.bare: dict[str, Where] = {}
        self.attacks: list[tuple[str, Where]] = []  # those that have only their damage so far

    def add(self, pair: Pair) -> None:
        field = LABELS.get(letters(pair.label)) if not pair.is_listed else None
        self._follow(field, pair)
        if not pair.label:
            self.warn(f"{shorten(pair.value)!r} is passed over.", AS_PAIRS, pair.where)
        elif not pair.value:
            if field in NUMBERS:
                self.bare.setdefault(field, pair.where)
        elif field in ("attack", "damage") and re.match(r"[A-Z][a-z][\w ]{1,30} \(?\d", pair.value):
            self._add_attacks_in(field, pair)
        elif self.under and pair.in_brackets:
            message = f"{shorten(pair.label)!r} stands under `{self.under}` with no step, and is left out."
            self.warn(message, "Write `Name (rank): step`, or `Powers:` above a power.", pair.where)
        elif self.under and not known_field(pair.label) and re.match(STEP, pair.value):
            self._add_attack(pair)
        elif not self._add_strike(pair):
            self._add_figure(field, pair)

    def _follow(self, field: str | None, pair: Pair) -> None:
        """Keep track of the heading that the pairs stand under."""
        begins_line = not self.last or self.last.where is not pair.where
        self.last = pair
        if heading := next((each for each in _LISTS if letters(pair.label).endswith(each)), ""):
            self.listing, self.under = heading, ""
        elif field in ("attack", "damage"):
            self.under = "" if pair.value else field
        elif field in (*RATINGS[:2], "spellcasting") or (field and begins_line and field not in (*ARMORS, *DEFENSES)):
            self.under = ""
        if field in ("actions", "attacks"):
            self.actions = pair

    def finish(self) -> None:
        cells = self.draft.cells
        for field, where in self.bare.items():
            if field not in cells:
                self.warn(f"`{field}` has no figure, and is left out.", "Write one after its colon.", where)
        for name, where in self.attacks:
            if field_name(name) not in cells and "attack" in cells:
                self.draft.add(name, cells["attack"][0], where)
        for field in ("number_of_attacks", "number_of_actions", "attacks"):
            if field in cells and "actions" not in cells and str(cells[field][0]).isdecimal():
                cells["actions"] = cells[field]

    def _add_attacks_in(self, field: str, pair: Pair) -> None:
        """`Damage: Bite 12, Claws 10`."""
        items, rest = read_list(pair.value, pair.where)
        if rest or not all(item.label and item.value[0].isdigit() for item in items) or "Step" in pair.value:
            self._add_figure(field, pair)
            return
        self.under = field
        for item in items:
            self._add_attack(item._replace(in_brackets=False))
        self.under = ""

    def _add_attack(self, pair: Pair) -> None:
        """One of those under a bare `Damage:` or `Attack:`. The first is also the creature's own."""
        name, count = _counted(pair.label)
        field = field_name(f"{name[:150]} damage" if self.under == "damage" else name[:150])
        self._add_figure(field, pair)
        if count:
            self.draft.add(f"{name} count", count, pair.where)
        if self.under == "damage":
            self.attacks.append((name[:150], pair.where))
        if self.under not in self.draft.cells and field in self.draft.cells:
            self.draft.cells[self.under] = self.draft.cells[field]

    def _add_strike(self, pair: Pair) -> bool:
        """`Claws x2: 17 (14)`. The first one is also the creature's `attack` and `damage`."""
        if not self.actions or pair.is_listed or known_field(pair.label):
            return False
        strike = _STRIKE.fullmatch(pair.value.rstrip("."))
        if not strike or not (strike[2] or pair.where is self.actions.where):
            return False
        step, damage, inside, after = strike.groups("")
        step, damage, note = _formula(step), _formula(damage), f"{inside} {after}".strip()
        name, count = _counted(pair.label)
        cells = {name: step, f"{name} damage": damage, f"{name} note": Remark(note), f"{name} count": count}
        if damage and note.startswith(("+", "-", "–", "/")):
            self.warn(f"The damage of {name!r} is read as {damage}; {shorten(note)!r} is a note.", None, pair.where)
        if "attack" not in self.draft.cells:
            cells |= {"attack": step} if "damage" in self.draft.cells else {"attack": step, "damage": damage}
            if not damage:
                self.warn(f"{name!r} is read as `attack`, but gives no `damage`.", "Add `Damage:`.", pair.where)
        for label, value in cells.items():
            if value:
                self.draft.add(label, value, pair.where)
        return True

    def _add_figure(self, field: str | None, pair: Pair) -> None:
        rank = _RANK.search(pair.value)
        value = pair.value.replace(rank[0], "") if rank else pair.value
        number = VALUE.match(value)
        field = field or (self._meant(pair) if number and not pair.is_listed else None) or field_name(pair.label[:180])
        if self._add_karma(field, value, pair.where):
            return
        if field in self.draft.cells:
            is_same = self.draft.cells[field][0] == value
            if is_same or not number or field not in NUMBERS or field in ("attack", "damage"):
                if not is_same or field in NUMBERS:
                    message = f"`{field}` comes again, as {shorten(value)!r}; the first one is kept."
                    self.warn(message, "If another character begins here, put its name above it.", pair.where)
                return
        if pair.is_listed and self.listing in ("talents", "skills") and not rank:
            if value == "true":
                return  # it stays in the list's text
            if pair.in_brackets:
                message = f"`{field}` is read as step {value}."
                self.warn(message, "If that is its rank, write `Name (rank): step`.", pair.where)
        if re.search(r"\(\d+\)$", pair.label):
            self.warn(f"{shorten(pair.label)!r} has no step, and is kept as `{field}`.", None, pair.where)
        self._add_value(field, value, number, pair.where)
        if rank:
            self.draft.add(f"{field} {'note' if field == 'legend_points' else 'rank'}", _sum(rank[1]), pair.where)

    def _add_karma(self, field: str, value: str, where: Where) -> bool:
        """`Karma: 4 (16)` is a step and points. `Karma Points: 9/12` is points and their most."""
        if field == "karma" and (found := re.fullmatch(rf"(\d+)(?:/{DICE})? ?\((\d+)\)\.?", value)):
            fields = "karma_step", "karma_points"
        elif field == "karma_points" and (found := re.fullmatch(r"(\d{1,4}) ?/ ?(\d{1,4})", value)):
            fields = "karma_points", "karma_max"
            if int(found[1]) > int(found[2]):
                return False
        else:
            return False
        for each, number in zip(fields, found.groups(), strict=True):
            self.draft.add(each, number, where)
        return True

    def _meant(self, pair: Pair) -> str | None:
        field, spelt = known_field(pair.label), letters(pair.label)
        if spelt == "mystic" and next(reversed(self.draft.cells), None) == "physical_armor":
            field = "mystic_armor"
        if not field and len(spelt) > 4 and (meant := nearest(spelt, _TO_COMPARE, 0.85)):
            field = LABELS[meant]
        if field:
            self.warn(f"The label {pair.label!r} is read as `{field}`.", None, pair.where)
        return field

    def _add_value(self, field: str, value: str, number: re.Match[str] | None, where: Where) -> None:
        rest = value[number.end() :].strip(" .") if number else ""
        is_step = field in NUMBERS or (self.under and field.endswith("_damage"))
        is_remark = number and is_step and re.match(r" (?!x )[^\W\d]|[;,] ", value[number.end() :])
        if number and (is_remark or rest.startswith("(")):
            self.draft.add(f"{field} note", Remark(rest), where)
            if is_step or re.search(r"^\(\d|\w: ?\d", rest):
                self.warn(
                    f"`{field}` is read as {number[0]}; {shorten(rest)!r} is kept as `{field}_note`.", None, where
                )
            rest = ""
        elif field not in NUMBERS and not field.endswith(_LISTS) and re.search(r"[\w)]: ?\d|\w ?\(\d+[,;)]", value):
            self.warn(f"`{field}` is kept as the text {shorten(value)!r}.", AS_PAIRS, where)
        self.draft.add(field, _formula(number[0]) if number and not rest else value, where)


def _sum(rank: str) -> str:
    """`4+1` is a rank with a thread's bonus."""
    return str(sum(map(int, rank.split("+")))) if re.fullmatch(r"\d{1,2} ?\+ ?\d{1,2}", rank) else rank


def read_texts(draft: Draft, drafts: Drafts) -> None:
    """Cells that hold a stat block's line, as a bestiary's `Actions` and `Powers` do."""
    block = Block(draft, drafts)
    for field in ("actions", "attacks", "karma", *_LISTS):
        written, where = draft.cells.get(field, (None, draft.where))
        if isinstance(written, list) and all(isinstance(item, str) for item in written):
            written = "; ".join(written)
        if not isinstance(written, str) or (field != "powers" and not re.search(r"\(\d|\(SR|: ?\d", written)):
            continue
        if len(written) > _LONGEST_TEXT:
            drafts.warn(f"`{field}` is kept as a text, since it is so long.", "Shorten its descriptions.", where)
            continue
        text = tidy(written.replace("\n", "; "))
        if field in _LISTS:
            block.listing = field
            pairs, rest = read_list(text, where)
            pairs += [*read_pairs(Line(rest, where))]
        else:
            del draft.cells[field]
            pairs = [*read_pairs(Line(f"{field.title()}: {text}", where))]
        for pair in pairs:
            block.add(pair)
    block.finish()
