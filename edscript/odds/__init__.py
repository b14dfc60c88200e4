"""The same runtime over every outcome of the dice, or over many trials."""

from edscript.lang.interp.registry import Oracle, Registry


def _oracle() -> Oracle:
    from edscript.odds.oracle import Answers  # most runs ask no question

    return Answers()


def install(registry: Registry) -> None:
    registry.oracle = _oracle
