"""The `Speech` that the language asks for."""

from edscript.speech.rulebook import rule_named
from edscript.speech.speaking import compile_options, compile_words, one_word
from edscript.speech.wordings import compile_wordings

__all__ = ["compile_options", "compile_wordings", "compile_words", "one_word", "rule_named"]
