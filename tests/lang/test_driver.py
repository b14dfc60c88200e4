"""Our driver of Lark's tables against Lark's own parser."""

import re

import pytest
from conftest import ROOT
from lark import Lark, Token, Tree
from lark.common import ParserConf
from lark.parsers.lalr_analysis import LALR_Analyzer

from edscript.base.errors import Error, Source
from edscript.base.limits import TRUSTED
from edscript.lang.syntax import lalr
from edscript.lang.syntax.build import BUILDERS
from edscript.lang.syntax.parser import Parser
from edscript.table.session import REGISTRY

LARK = Lark(lalr.grammar_text(), parser="lalr", lexer="basic", maybe_placeholders=False, propagate_positions=True)
TERMINALS = {term.pattern.value: term.name for term in LARK.terminals if term.pattern.type == "str"}
SCRIPTS = sorted(path for folder in ("edscript", "examples", "tests") for path in (ROOT / folder).rglob("*.eds"))


def both_trees(text):
    """Ours, and Lark's from the tokens that our scanner gave."""
    source, tokens, values = Source(text), [], {}
    parser = Parser(source, TRUSTED, REGISTRY.words)
    scanner, advance = parser.scanner, parser.scanner.advance

    def recording(accepted, accepts):
        scanner.advance = advance  # it may call itself
        kind = advance(accepted, accepts)
        scanner.advance = recording
        tokens.append(Token(TERMINALS.get(kind, kind), "", scanner.start, 1, 1, 1, 1, scanner.end))
        values[id(tokens[-1])] = scanner.value
        return kind

    scanner.advance = recording
    ours = parser.finish()
    interactive = LARK.parse_interactive("")
    for token in tokens[:-1]:
        interactive.feed_token(token)

    def built(node):
        if not isinstance(node, Tree):
            return values[id(node)]
        span = (source, 0, 0) if node.meta.empty else (source, node.meta.start_pos, node.meta.end_pos)
        return BUILDERS[node.data](span, *map(built, node.children))

    return ours, built(interactive.feed_eof())


def shape(node):
    """Without the spans, of which Lark's leave out the tokens that it drops."""
    if isinstance(node, tuple | list):
        return type(node).__name__, [shape(part) for part in (node[1:] if hasattr(node, "span") else node)]
    return node


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: str(path.relative_to(ROOT)))
def test_larks_parser_gives_the_same_trees(path):
    text = path.read_text(encoding="utf-8")
    compared = 0
    for piece in re.findall(r"(?:.+\n)+", text) if "tests" in path.parts else [text]:
        try:
            ours, theirs = both_trees(piece)
        except Error:
            assert "# error: " in piece
            continue
        assert shape(ours) == shape(theirs)
        compared += 1
    assert compared


def test_the_comparison_tells_trees_apart():
    assert shape(both_trees("1 + 2 * 3")[0]) != shape(both_trees("(1 + 2) * 3")[1])


def test_the_grammar_has_no_conflicts():
    analysis = LALR_Analyzer(ParserConf(LARK.rules, {}, ["start"]), strict=True)
    analysis.compute_lalr()
    assert len(analysis.parse_table.states) == len(lalr.TABLES.actions)


def test_the_caches_key_covers_lark_and_the_builder():
    import lark

    key = lalr.cache_key("the grammar")
    assert all(part in key for part in ("the grammar", f'"{lark.__version__}"', "def build("))
