"""The Earthdawn Character Editor's XML as a tree of elements."""

from dataclasses import dataclass, field
from itertools import accumulate
from xml.parsers import expat

from edscript.base.errors import Error, Source, Span

_ROOTS = ("http://earthdawn.com/character EDCHARACTER", "http://earthdawn.com/spell SPELLS")
_DEEPEST = 50


@dataclass(eq=False)
class Element:
    """Unlike ElementTree's, it knows its line."""

    tag: str
    attributes: dict[str, str]
    span: Span
    children: "list[Element]" = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    def where(self) -> Span:
        return self.span

    def named(self, *tags: str) -> "list[Element]":
        return [child for child in self.children if child.tag in tags]

    @property
    def name(self) -> str:
        return self.attributes.get("name", "").strip()


def parse(source: Source) -> Element:
    parser = expat.ParserCreate(namespace_separator=" ")
    skipped = source.text[: len(source.text) - len(source.text.lstrip())].count("\n")
    line_starts = [*accumulate((len(line) + 1 for line in source.text.split("\n")), initial=0)]
    open_elements = [Element("", {}, (source, 0, 0))]

    def refuse(message: str, hint: str) -> Error:
        return Error("file", message, hint, source.line(parser.CurrentLineNumber + skipped))

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(open_elements) == 1 and name not in _ROOTS:
            raise refuse(
                "This XML is not from the Earthdawn Character Editor.",
                "Its root must be the editor's EDCHARACTER or SPELLS.",
            )
        if len(open_elements) > _DEEPEST:
            raise refuse("This XML is nested too deeply.", "Save it again from the editor.")
        line = parser.CurrentLineNumber + skipped
        element = Element(name.rpartition(" ")[2], attributes, (source, line_starts[line - 1], line_starts[line] - 1))
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def doctype(*_: object) -> None:
        raise refuse("A DOCTYPE is not allowed in a character file.", "Remove it.")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda text: open_elements[-1].texts.append(text)
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(source.text.lstrip(), True)
    except expat.ExpatError as error:
        raise refuse(
            f"This is not valid XML: {expat.ErrorString(error.code)}.", "Save it again from the editor."
        ) from None
    return open_elements[0].children[0]
