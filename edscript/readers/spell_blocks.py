"""A spell from a file as a `spell` block. What is not understood stays text, and no figure is guessed."""

import re

from edscript.base.errors import shorten
from edscript.base.markup import printable
from edscript.base.text import quoted
from edscript.readers.spell_parts import MAGICIANS, WrittenSpell, circle_in, part_for
from edscript.readers.splitter import find_spell_label, split_pairs

_REMARK = (
    r"(?: ?\*| ?\((?:ritual; )?(?:(?:see|s\.|siehe) (?:text|below|description)|special)\)"
    r"|[,;] (?:see|siehe) text)"
)
_FIGURE = re.compile(rf"(?i)(?P<figure>.*?)(?P<remark>{_REMARK})?\.?")
_NOTHING = re.compile(r"(?i)none|n/?a|keine?|entfällt|-")
_WEAVING = re.compile(r"(?i)(\d\d?|n/?a|none|-)(?: ?/ ?(?:\d\d?|n/?a|-)| ?[\[(]\d\d?[\])])?")  # Reattuning is second.
_DEFENSE = re.compile(
    r"(?i)(?:t[ms]d|mvz?|(?:the )?(?:target\W?s? )?(?:mystic|spell) defen[sc]e(?: of (?:the )?target)?"
    r"|(?:mystische verteidigung|magische widerstandskraft)(?: des ziels)?)(?: \((?:t[ms]d|mvz?)\))?"
)
_WILL = r"will?f?|will ?power|will ?force|willenskraft|willensstärke"
_CIRCLE = rf"(?:(?P<discipline>{MAGICIANS}) )?circle(?= ?[-+/]|$)"
_STEP = re.compile(
    rf"(?i)(?:(?:(?:{_WILL})(?: step)?|(?P<circle>{_CIRCLE}))(?: ?(?P<sign>[-+]) ?(?P<bonus>\d\d?)(?: steps?)?)?"
    r"|(?:step|stufe) (?P<step>[1-9]\d?)(?: ?/ ?\d?[dw]\d+(?: ?\+ ?\d?[dw]\d+){0,4})?)"
    r"(?: ?/ ?(?P<armor>physical|physisch|mystic(?:al)?|mystisch|n/?a|none)(?: armou?r| damage)?)?"
    rf"(?P<rest>{_REMARK}?\.?$|(?: and| und|[;.]) (?=\S)|, (?=\D))"
)
_LIKE_A_STEP = re.compile(
    rf"(?i)^(?:{_WILL}|(?:(?:{MAGICIANS}) )?circle(?! of))(?![a-z])|\b(?:step|stufe) \d|/ ?(?:physi|mysti|na\b)"
)
# Copying from a book often loses the plus sign, which "increase" makes up for.
_MORE_EFFECT = re.compile(
    r"(?i)(?:increased? (?:effect|damage)(?: steps?)?|wirkung verstärken|schaden erhöhen) ?"
    r"\((?:wirkungsstufe )?\+? ?(\d)(?: to)?(?: (?:effect|damage))?(?: steps?| (?:wirkungs)?stufen?)?\)"
)
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])- (?!(?:and|or|to|und|oder) )(?=[a-z])")  # `Ef- fect`
_AFTER_OPTIONS = re.compile(r"(?<=\))\.? (?=[A-Z][^(]{40}|[A-Z][^(]*$)")
_AGAINST = {"p": "", "m": " against mystic", "n": " ignoring armor"}
_INSTANT = re.compile(r"(?i)instant(?:aneous)?|sofort|1 (?:round|rnd|runde)")
_LASTING = re.compile(r"(?i)\b(?:ran[kg]|r|min\w*|hours?|hr|days?|months?|years?|stunden?|tage?|monate?|jahre?)\b")
_TITLES = {
    "discipline": "Discipline",
    "circle": "Circle",
    "threads": "Threads",
    "weaving": "Weaving",
    "reattuning": "Reattuning",
    "casting": "Casting",
    "range": "Range",
    "duration": "Duration",
    "area": "Area",
    "effect": "Effect",
    "keywords": "Keywords",
    "successes": "Success levels",
    "extra_threads": "Extra threads",
}
_NOUNS = {"threads": "number of threads", "weaving": "weaving difficulty", "difficulty": "casting difficulty"}
_LONGEST_PART = 2_500  # `help` shows about twice this.

# Each is said once for a file, with the names of its spells.
NO_ARMOR = "name no armor, so their effect is rolled and does no damage"
LATER = "do their damage after the casting, so it is rolled and dealt to nobody"
ONCE = "last a while, but their damage is dealt once, when they are cast"
ONLY_TEXT = "have an effect that is not understood, so it is shown and not rolled"
REMARKED = "have a figure that their text may change"
NO_DIFFICULTY = "give no casting difficulty, so it is the target's mystic defense"
NO_CIRCLE = "have a circle that is not understood, so it is left out"
RUN_ON = "have another spell in their text, which is not loaded and may be mixed up with their figures"
MIXED_UP = "have the figures and the effect of another spell in their text, so these are left out"
NO_EXTRAS = "do not say what extra successes and threads give, so nothing is added for them"


class SpellBlock:
    def __init__(self, name: str, spell: WrittenSpell) -> None:
        self.name = name
        self.spell = spell
        self.title = shorten(" ".join(spell.title.split()), 100)
        self.doubts: list[str] = []  # Each is one of the texts above.
        self.parts = self._all_parts()
        self._is_mixed_up = self._drop_borrowed_parts()
        self.unread: dict[str, str] = {}  # The gamemaster must give these figures. Each has its message.
        self._figures: dict[str, str] = {}
        self._body: list[str] = []
        self._remarks: list[str] = []
        self._read_figures()
        self._read_effect()

    def _all_parts(self) -> dict[str, str]:
        """A part may hide in the text of another, as `Success Levels:` does at the end of a description."""
        parts = {part: _unbroken(text) for part, text in self.spell.parts.items()}
        for part, text in [*parts.items()]:
            # Prose may hold a `Range:` or an `Effect:` of its own, such as that of a summoned creature.
            wanted = ("successes", "extra_threads") if part == "description" else _TITLES
            for label, value in split_pairs(text, lambda _, text: find_spell_label("", text))[1]:
                hidden = part_for(label) or ""
                if hidden == "weaving" and part == "description":
                    self.doubts.append(RUN_ON)
                    break
                if value and hidden in wanted and not parts.get(hidden):
                    parts[hidden] = _AFTER_OPTIONS.split(value, maxsplit=1)[0]
                    parts[part] = " ".join(parts[part].replace(f"{label}: {parts[hidden]}", "", 1).split())
        return {part: text[: 2 * _LONGEST_PART].rstrip(",; ") for part, text in parts.items()}

    def _drop_borrowed_parts(self) -> bool:
        """Where two spells of a book were run together, the first may have been given the figures of the second.

        The sign of that is an effect which the second spell's text repeats. Spells of one circle are woven against
        the same difficulty, so that one is kept.
        """
        effect, text = self.parts.get("effect"), self.spell.parts.get("description", "")
        if RUN_ON not in self.doubts or not effect or f"Effect: {effect}" not in _unbroken(text):
            return False
        self.doubts.remove(RUN_ON)
        self.doubts.append(MIXED_UP)
        for part in ("threads", "casting", "range", "duration", "area", "effect"):
            self.parts.pop(part, None)
        return True

    def _figure(self, part: str) -> str:
        """The part without its `(see text)`, which is passed on to the gamemaster."""
        found = _FIGURE.fullmatch(_plain(self.parts.get(part, "")))
        assert found
        if found["remark"] and found["figure"]:
            self._remarks.append(part)
        return found["figure"].removesuffix(".0")  # A spreadsheet may save a whole number so.

    def _read_figures(self) -> None:
        circle = self._figure("circle")
        circle = circle_in(f"{circle} circle") or circle  # It may be `Third`, `3rd` or `Circle 3`.
        if _is_number(circle):
            self._figures["circle"] = str(int(circle))
        elif circle:
            self.doubts.append(NO_CIRCLE)

        threads = self._figure("threads")
        if _is_number(threads) or _NOTHING.fullmatch(threads):
            self._figures["threads"] = str(int(threads)) if _is_number(threads) else "0"
        else:
            self._ask_for("threads", "threads")

        weaving = self._figure("weaving")
        found = _WEAVING.fullmatch(weaving)
        if found and _is_number(found[1]) and int(found[1]):
            self._figures["weaving"] = str(int(found[1]))
        elif weaving and not found:
            self._ask_for("weaving", "weaving")

        casting = self._figure("casting")
        if _is_number(casting) and int(casting):
            self._figures["difficulty"] = str(int(casting))
        elif "casting" not in self.parts and not self._is_mixed_up:
            self.doubts.append(NO_DIFFICULTY)
        elif not _DEFENSE.fullmatch(casting):
            self._ask_for("difficulty", "casting")
        if self._remarks:
            self.doubts.append(REMARKED)

    def _ask_for(self, figure: str, part: str) -> None:
        """The spell refuses to work until its caster has the figure as a field."""
        written, field = self.parts.get(part), f"{self.name}_{figure}"
        problem = f"is {shorten(written, 200)!r}, which is not understood" if written else "is missing"
        if self._is_mixed_up and not written:
            problem = "is left out, because the file gives that of another spell"
        self.unread[figure] = message = f"The {_NOUNS[figure]} of {self.title} {problem}."
        self._remarks = [each for each in self._remarks if each != part]
        refusal = f"refuse({quoted(message)}, {quoted(self.how_to_give(figure))})"
        self._figures[figure] = f'if has(me, "{field}") {{ field(me, "{field}").step }} else {{ {refusal} }}'

    def how_to_give(self, figure: str) -> str:
        return f"Before the spell is used, give its caster the number: `CASTER.{self.name}_{figure} = N`."

    def _read_effect(self) -> None:
        effect = self.parts.get("effect", "")
        found = _STEP.match(_plain(effect))
        if found:
            self._roll(found)
        elif _LIKE_A_STEP.search(effect):
            self.doubts.append(ONLY_TEXT)
        told = [*self._remarks]
        if not found or found["rest"].strip("."):
            told.append("effect")
        if not _INSTANT.fullmatch(self.parts.get("duration", "")):
            told.append("duration")
        if self.parts.get("area", "").lower() not in ("s. text", "none"):  # The editor writes the first for no area.
            told.append("area")
        if text := self._listed(told):
            self._body.append(f"tell({quoted(f'{self.title}. {text}')})")
        self._tell_extras("extra", "successes", is_rolled=bool(found))
        self._tell_extras("extra_threads", "extra_threads", is_rolled=bool(found))

    def _roll(self, found: re.Match[str]) -> None:
        step = f"step {int(found['step'])}" if found["step"] else "me.circle" if found["circle"] else "power"
        if found["discipline"]:  # With several disciplines, `circle` may be that of another.
            step = f'(if has(me, "circle_2") {{ me.{found["discipline"].lower()}_circle }} else {{ me.circle }})'
        if found["bonus"]:
            step += f" {found['sign']} {int(found['bonus'])}"
        for count, part in (("extra", "successes"), ("extra_threads", "extra_threads")):
            if steps := self._steps_for(part):
                step += f" + {steps} * {count}"
        if self.spell.lacks_extras:
            self.doubts.append(NO_EXTRAS)
        roll = f'roll {step} for "Effect"'
        if not found["armor"]:
            self.doubts.append(NO_ARMOR)
            self._body.append(roll)
            return
        damage = f"damage {step} to target{_AGAINST[found['armor'][0].lower()]}"
        reach = self.parts.get("range", "").lower()
        needs_no_foe = "difficulty" in self._figures or reach.startswith(("self", "selbst"))
        lasts = bool(_LASTING.search(self.parts.get("duration", "")))
        undealt = [roll, f"tell({quoted('It is dealt to nobody yet. ' + self._listed(['effect']))})"]
        if lasts and (needs_no_foe or reach.startswith(("touch", "berührung"))):
            # Whom it is cast on may not be whom it hurts, as with burning fists or a trap.
            self.doubts.append(LATER)
            self._body += undealt
        elif needs_no_foe:  # Cast with no target, it would hurt its caster.
            self._body += ["if target == me {", *(f"  {line}" for line in undealt), "} else {", f"  {damage}", "}"]
        else:
            self.doubts += [ONCE] if lasts else []
            self._body.append(damage)

    def _steps_for(self, part: str) -> int:
        """What each extra success or thread adds to the effect, if one of the options listed says so plainly."""
        options = re.split(r"(?<=\))[,;] ?|(?<=\)) or ", _plain(self.parts.get(part, "")).rstrip("."))
        gains = [*filter(None, map(_MORE_EFFECT.fullmatch, options))]
        # Beside an option for the effect step, one for damage is about another roll.
        gains = [found for found in gains if "damage" not in found[0].lower()] or gains
        return int(gains[0][1]) if len(gains) == 1 else 0

    def _tell_extras(self, count: str, part: str, *, is_rolled: bool) -> None:
        written = self.parts.get(part, "")
        steps = self._steps_for(part) if is_rolled else 0
        if not written and self.spell.lacks_extras:
            text = "Nothing is added for them: see the spell's text."
        elif not written or (steps and _MORE_EFFECT.fullmatch(_plain(written).rstrip("."))):
            return
        elif steps:
            text = f"Each is counted as +{steps} to the effect. The choices are: {shorten(written, 400)}"
        else:
            text = f"Apply by hand: {shorten(written, 400)}"
        noun = "Extra successes" if count == "extra" else "Extra threads"
        self._body.append(f'if {count} > 0 {{ tell("{noun}: {{{count}}}. {quoted(text)[1:]}) }}')

    def _listed(self, parts: list[str]) -> str:
        texts = ((part, self.parts.get(part, "").rstrip(".")) for part in parts)
        return " ".join(f"{_TITLES[part]}: {shorten(text, 400)}." for part, text in texts if text)

    @property
    def source(self) -> str:
        help_text = [
            f"{self.title}. {self._listed([*_TITLES])}",
            shorten(self.parts.get("description", ""), _LONGEST_PART),
        ]
        comment = "\n#\n".join(f"# {printable(paragraph)}" for paragraph in help_text if paragraph)
        figures = [f"{figure} = {value}" for figure, value in self._figures.items()]
        heading = "\n  " + ",\n  ".join(figures) + "\n" if self.unread else ", ".join(figures)
        return "\n".join([comment, f"spell {self.name}({heading}) {{", *(f"  {line}" for line in self._body), "}"])


def _unbroken(text: str) -> str:
    return _BROKEN_WORD.sub("", " ".join(text.split()))


def _plain(text: str) -> str:
    return re.sub("[–−—‐‑]", "-", text)


def _is_number(text: str) -> bool:
    return len(text) <= 2 and text.isdecimal()
