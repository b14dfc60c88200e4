"""Reads the slots of a sentence without a run. Words that the script may give a meaning are taken on trust."""

from collections.abc import Sequence
from itertools import groupby

from edscript.base.errors import Error
from edscript.base.journal import ABSENT, Absent
from edscript.check.cast import COUNTS, may_hold_anything
from edscript.check.names import Names
from edscript.earthdawn.talk.names import SIDES
from edscript.earthdawn.talk.slots import SLOTS
from edscript.earthdawn.terms.fields import canonical
from edscript.lang.interp.nodes.names import definition
from edscript.lang.interp.resolver import Use, declarations
from edscript.lang.interp.sentences.patterns import ARTICLES
from edscript.lang.interp.sentences.speaking import Heard
from edscript.lang.syntax import tree
from edscript.lang.values.definitions import Scope
from edscript.lang.values.kinds import Value

_ON_TRUST = True  # stands in for a value that only a run can know
# What is no word: a value that is worked out, one with a sign before it, and a text or dice as written.
_ANY, _SIGNED, _WRITTEN = "(any)", "(signed)", "(written)"


def written_value(piece: tree.Node) -> Value:
    """What a piece such as `9`, `-2` or `"text"` is. None for any other."""
    if isinstance(piece, tree.Sum) and len(piece.terms) == 1 and not piece.is_step:
        number = written_value(piece.terms[0])
        return piece.signs[0] * number if type(number) is int else None
    return piece.value if isinstance(piece, tree.Constant) else None


def _token(piece: tree.Node) -> str:
    if word := tree.word_of(piece):
        return word
    if isinstance(piece, tree.Constant):
        return str(piece.value) if type(piece.value) is int else _WRITTEN
    source, start, _ = piece.span
    return _SIGNED if isinstance(piece, tree.Sum) and source.text[start] != "(" else _ANY


class SlotReader:
    """For one sentence."""

    def __init__(self, names: Names, use: Use, pieces: list[tree.Node]) -> None:
        self.names = names
        self.use = use
        self.tokens = [*map(_token, pieces)]
        words = [*map(tree.word_of, pieces)]
        values = [
            1 if token == _SIGNED and written_value(piece) is None else written_value(piece)
            for token, piece in zip(self.tokens, pieces, strict=True)
        ]
        # The script's names are taken on trust, so the game's own readers need not search them.
        self.heard = Heard(names.run, Scope({}, None), use.node.span, pieces, words, values)

    def read(self, kind: str, heard: Heard, places: Sequence[int]) -> Value | Absent:
        tokens = [self.tokens[at] for at in places]
        if set(tokens) == {"="}:
            return ABSENT  # a mark alone is no value
        if tokens == [_ANY]:
            return self._worked_out(kind, heard.pieces[places[0]])
        if kind == "time" and self._may_be_a_value(tokens[:-1]):
            return _ON_TRUST if self._is_a_unit(places[-1]) else ABSENT
        if self._may_be(kind, tokens):
            return _ON_TRUST
        try:
            return SLOTS[kind](heard, places)
        except Error:
            if kind == "time":  # such as -2 hours
                raise
            return _ON_TRUST

    def _worked_out(self, kind: str, piece: tree.Node) -> Value | Absent:
        if isinstance(piece, tree.Call) and isinstance(piece.callee, tree.Name):
            name = piece.callee.name
            effect = definition(self.names.run, "effect", name)
            if effect and not declarations(name, self.use.frame, self.use.order):
                return effect if kind in ("effect", "") else ABSENT
        if isinstance(piece, tree.Template):
            return _ON_TRUST if kind in ("text", "words", "state", "effect", "spell", "") else ABSENT
        return ABSENT if kind in ("bonus", "count", "reaction", "time", "totals") else _ON_TRUST

    def _is_a_unit(self, at: int) -> bool:
        heard = self.heard
        one_of_it = Heard(heard.run, heard.scope, heard.span, heard.pieces, [None, heard.words[at]], [1, None])
        return SLOTS["time"](one_of_it, (0, 1)) is not ABSENT

    def _may_be(self, kind: str, tokens: list[str]) -> bool:
        if kind == "character":
            return self._may_be_characters(tokens)
        if kind == "group":
            parts = _parted(tokens)
            return bool(parts) and all(self._may_be_one(part) or self._may_be_copies(part) for part in parts)
        if kind == "totals":
            return self._may_be_totals(tokens)
        if kind in ("number", "dice"):
            return self._may_be_a_value(tokens, needs_owner=kind == "dice")
        if kind in ("text", "effect", "spell"):
            return self._is_a_variable(tokens) and self._may_be_of_kind(kind, tokens[0])
        return kind == "" and (self._may_be_a_value(tokens) or self._may_be_characters(tokens))

    def _is_a_variable(self, tokens: list[str]) -> bool:
        if len(tokens) != 1:
            return False
        return tokens[0] in self.names.lost or bool(declarations(tokens[0], self.use.frame, self.use.order))

    def _may_be_of_kind(self, kind: str, name: str) -> bool:
        """Whether a variable may hold something that is not a character."""
        if name in self.names.lost or name in self.names.cast.reassigned:
            return True
        for each in declarations(name, self.use.frame, self.use.order):
            is_someone = (id(each.node), name) in self.names.cast.sheets
            value = getattr(each.node, "value", None)
            if may_hold_anything(each):
                return not is_someone
            if value and kind not in ("effect", "spell"):
                is_text = isinstance(value, tree.Template) or type(written_value(value)) is str
                return is_text == (kind == "text")
        return False

    def _may_be_a_value(self, tokens: list[str], *, needs_owner: bool = False) -> bool:
        """`n`, `step (n) +2`, or a field."""
        while len(tokens) > 1 and tokens[-1] == _SIGNED:
            tokens = tokens[:-1]
        if len(tokens) > 1 and tokens[0] == "step":
            tokens, needs_owner = tokens[1:], False
        if self._is_a_variable(tokens):
            return self._may_be_of_kind("number", tokens[0])
        return tokens == [_ANY] or self.may_be_a_field(tokens, needs_owner=needs_owner)

    def may_be_a_field(self, tokens: list[str], *, needs_owner: bool = False) -> bool:
        """`pip's awareness`, `pip melee weapons`, or `melee weapons`."""
        for cut in range(needs_owner, min(len(tokens), 12)):
            owner, is_possessive = tokens[:cut], tokens[cut] == "'s"
            field = canonical("_".join(tokens[cut + is_possessive :]))
            is_field = self.names.is_a_field(field) or (is_possessive and self._has_unknown_fields(owner))
            if is_field and (not owner or self._may_be_one(owner)):
                return True
        return False

    def _has_unknown_fields(self, owner: list[str]) -> bool:
        name = tree.Name(self.use.name.span, "_".join(owner))
        return self.names.cast.sheet_of(self.use._replace(name=name)) is None

    def _may_be_one(self, tokens: list[str]) -> bool:
        """One name, which may be a list's."""
        if tokens == [_ANY]:
            return True
        if not tokens or tokens[0].isdigit() or not all(token.replace("_", "").isalnum() for token in tokens):
            return bool(tokens) and self._is_a_variable(tokens)
        if tokens == ["me"] or "_".join(tokens) in SIDES or self.names.may_be_someone(self.use, tokens):
            return True
        return tokens[0] in ARTICLES and self._may_be_one(tokens[1:])

    def _may_be_characters(self, tokens: list[str]) -> bool:
        """`thag and ork 2`, or `orks 1, 2 and 3`."""
        parts = _parted(tokens)
        before: list[str] = []
        for part in parts:
            if part[0].isdigit() and before and before[-1].isdigit():
                part = [*before[:-1], *part]
            if not self._may_be_one(part):
                return False
            before = part
        return bool(parts)

    def _may_be_copies(self, tokens: list[str]) -> bool:
        count, *name = tokens
        is_count = count.isdigit() or count in COUNTS or self._may_be_a_value([count])
        return is_count and self._may_be_one(name)

    def _may_be_totals(self, tokens: list[str]) -> bool:
        """`thag 8, ork 2 11`. The commas may be left out."""
        parts = _parted([token for token in tokens if token != "="])
        for *who, total in parts:
            runs = groupby(who, lambda token: token.isdigit() or token == _ANY)
            named = [[*run] for is_number, run in runs if not is_number]
            is_total = total.isdigit() or self._may_be_a_value([total])
            if not (who and is_total and (named or _ANY in who) and all(map(self._may_be_one, named))):
                return False
        return bool(parts)


def _parted(tokens: list[str]) -> list[list[str]]:
    """At each comma and `and`. Nothing, if it ends in one."""
    if not tokens or tokens[-1] in (",", "and"):
        return []
    return [[*part] for is_joint, part in groupby(tokens, lambda token: token in (",", "and")) if not is_joint]
