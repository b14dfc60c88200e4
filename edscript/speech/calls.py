"""What a sentence comes to once it is understood, and what the game must supply to carry that out."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from edscript.base.errors import Error, Span
from edscript.lang.interp.registry import Verb
from edscript.lang.interp.run import Run
from edscript.lang.values.definitions import Macro, Scope
from edscript.lang.values.kinds import Value
from edscript.speech.hearing import Failure, Hearing, SlotType, Understood
from edscript.speech.rulebook import Wording, rulebook, unsaid_arguments


class Call(NamedTuple):
    """A rule with what was said for it: a sentence's head, or one of its options."""

    wording: Wording
    rule: Macro
    said: dict[str, Value]
    span: Span

    def complete(self, run: Run) -> "tuple[dict[str, Value], list[Call]]":
        """The rule's arguments, and the options that the wording adds. Both may depend on who `me` is."""
        says, arguments = self.wording.says, unsaid_arguments(self.rule) | self.said
        arguments.pop("me", None)
        if not (says.settings or says.options):
            return arguments, []
        slots: dict[str, Value] = {name: self.said.get(name) for name in self.wording.pattern.slots if name != "me"}
        scope = self.wording.definition.scope
        # What the sentence says for a parameter counts, unless the setting is worked out from that.
        settings = (each for each in says.settings.items() if each[0] not in self.said or each[0] in says.reads)
        arguments |= {name: setting(run, scope, {**slots}) for name, setting in settings}
        options = says.options(run, Scope(slots, scope)) if says.options else []
        is_its_own = self.rule.signature.parameters.__contains__
        return {name: value for name, value in arguments.items() if is_its_own(name) or name not in slots}, options


class Sentence(NamedTuple):
    head: Call
    options: list[Call]
    nested: int  # How deep it stands in its script.
    is_read: bool = True  # Whether anything reads its value.
    first_word: str | None = None


class Talk(NamedTuple):
    """All that sentences ask of a game."""

    slots: Mapping[str, SlotType]
    names: Callable[[Any, Scope, Span], Any]  # Takes the run, and the scope and place of a sentence.
    act: Callable[[Any, Sentence], Value]
    act_on_verb: Callable[[Any, Verb, Any, list[Call]], Value]  # Takes the run, and a verb with its deed and options.
    react: Callable[[Any, Wording, Value], Value]  # Takes the run, a standing order's wording, and the blow.
    not_understood: Callable[[Hearing, list[Failure]], Error]
    hint_for: Callable[[Hearing], str]


def call_of(hearing: Hearing, understood: Understood) -> Call:
    wording, span = (
        understood.reading.wording,
        hearing.span_of(understood.places) if understood.places else hearing.span,
    )
    return Call(wording, rulebook(hearing.run).rule_for(wording), understood.arguments, span)
