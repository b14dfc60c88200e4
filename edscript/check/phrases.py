"""Which actions a sentence could be. A script says the same few sentences of many names, so answers are remembered."""

from collections.abc import Sequence

from edscript.lang.interp.run import Run
from edscript.lang.interp.sentences.matching import Attempt, Phrasebook, attempts, phrasebook, stems_of
from edscript.lang.interp.sentences.patterns import ARTICLES, stem
from edscript.lang.syntax import tree

_JOINTS = (",", "and", "using", *ARTICLES)


class Phrases:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._vocabularies: dict[Phrasebook, set[str]] = {}
        self._known: dict[tuple[Phrasebook, tuple[object, ...]], list[Attempt]] = {}

    def attempts(self, pieces: Sequence[tree.Node]) -> list[Attempt]:
        book = phrasebook(self.run)
        vocabulary = self._vocabulary(book)
        # A word that no pattern has can only stand in a slot, where one word is as good as another.
        outline = tuple(
            (word, tree.word_of(piece)) if word in vocabulary else None
            for piece, word in zip(pieces, stems_of(pieces), strict=True)
        )
        if (book, outline) not in self._known:
            self._known[book, outline] = attempts(self.run, pieces)
        return self._known[book, outline]

    def _vocabulary(self, book: Phrasebook) -> set[str]:
        if book not in self._vocabularies:
            forms = [form for _, form in book.every_form()]
            self.run.spend(10 * len(forms))
            words = {word for form in forms for word in form if isinstance(word, str)}
            self._vocabularies[book] = {stem(word) for word in (*words, *_JOINTS, *self.run.registry.clauses)}
        return self._vocabularies[book]
