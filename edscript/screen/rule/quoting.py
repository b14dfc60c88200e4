"""Quotes the library in an entry: a definition's comment has its figures and its mark."""

import re
from typing import NamedTuple

from edscript.earthdawn.model.run import GameRun
from edscript.earthdawn.talk.manual import USAGE, definitions_called, shortest
from edscript.lang.interp.manual import comment_above
from edscript.lang.interp.sentences.matching import Action
from edscript.lang.interp.sentences.patterns import form_text
from edscript.lang.values.definitions import Macro
from edscript.screen.rule.draft import Draft, marks_in

_WORK = 3_500  # reading through every sentence's forms


class Quote(NamedTuple):
    kind: str  # action, reaction, option, effect or trait
    usage: str
    comment: str
    file: str  # empty for a script's own


def _usage(action: Action) -> str:
    forms = action.pattern.forms
    if action.word == "option":
        return form_text(forms[0], {})
    # "NAME taunts FOE" needs no "uses", which "NAME uses wood skin" does.
    briefest = form_text(min((form for form in forms if set(form) <= set(forms[0])), key=len), {"me": "NAME"})
    return briefest if re.match(r"NAME \w+[^s]s\b", briefest) and "uses" in forms[0] else shortest(action)


def quotes(run: GameRun, words: str) -> list[Quote]:
    """The rules with these words in their name, the best first. A comment without a mark states no rule."""
    run.spend(_WORK)
    found = []
    for each in definitions_called(run, words):
        macro = each.target if isinstance(each, Action) else each
        if not isinstance(macro, Macro):
            continue
        source, comment = macro.node.span[0], " ".join(comment_above(macro))
        if source.is_library and not marks_in(comment):
            continue
        usage = _usage(each) if isinstance(each, Action) else macro.signature.usage.removesuffix("()")
        if written := re.match(USAGE, comment):
            usage, comment = written[1], comment[written.end() :]
        if not source.is_library:
            comment = f"Your script's own. {comment}".strip()
        found.append(Quote(getattr(macro.node, "word", ""), usage, comment, source.name if source.is_library else ""))
    return found


def quotes_for(run: GameRun, wanted: str) -> list[Quote]:
    """`wanted` is a kind of definition and some words, as in "option cover"."""
    kind, _, words = wanted.partition(" ")
    found = [quote for quote in quotes(run, words) if quote.kind == kind]
    # A talent that is an action has its own entry, and "aims" must not bring in Mystic Aim.
    is_vague = kind == "action" and " " not in words
    return [quote for quote in found if not (is_vague and quote.file.endswith("talents.eds"))]


def add_quote(draft: Draft, quote: Quote, entry: str) -> None:
    comment = re.sub(rf": see `rule {re.escape(entry)}`| \(A\)", "", quote.comment)
    draft.blocks.append(f"`{quote.usage}`: {comment}")
    for mark in marks_in(quote.comment) if quote.file else ():
        draft.rests_on_definition(mark, quote.usage, quote.file)
