"""A seed's faces for many trials. They are those of `Seeded`, mixed many at a time."""

import struct

from edscript.dice.sources import FIRST_MIXER, SECOND_MIXER, SEEDS, STRIDE, WORD, Seeded

# Many counters are mixed at once, as the lanes of one large number. A lane is two words wide, so products fit.
_LANES = 128
_EACH = sum(1 << 128 * lane for lane in range(_LANES))
_STRIDES = sum((_LANES - lane) * STRIDE << 128 * lane for lane in range(_LANES))  # the next to be used comes last
_COUNTERS, _WORDS = SEEDS * _EACH, WORD * _EACH
_as_words = struct.Struct("<" + "Q8x" * _LANES).unpack


class Streamed(Seeded):
    """Its `state` is ahead of the faces that it has given, so it cannot be taken for a seed."""

    __slots__ = ("_words",)

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._words: list[int] = []

    def position(self) -> object:
        return self.state, len(self._words)

    def _mixed(self) -> int:
        bits = (self.state * _EACH + _STRIDES) & _COUNTERS
        self.state = bits & SEEDS
        bits = ((bits ^ bits >> 30) & _WORDS) * FIRST_MIXER & _WORDS
        bits = ((bits ^ bits >> 27) & _WORDS) * SECOND_MIXER & _WORDS
        self._words += _as_words((bits ^ bits >> 31).to_bytes(16 * _LANES, "little"))
        return self._words.pop()

    def choose(self, options: int) -> int:
        return (self._words.pop() if self._words else self._mixed()) * options >> 64

    _below_face = choose
