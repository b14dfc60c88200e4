"""Sentences: English, patterns, the rules that have them, and the one matcher."""

from edscript.lang.interp.registry import Registry, Speech


def _speech() -> Speech:
    from edscript.speech import service  # Most runs say no sentence.

    return service


def install(registry: Registry) -> None:
    registry.speech = _speech
