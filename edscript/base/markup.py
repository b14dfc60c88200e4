"""Users' text, made harmless for a terminal and for Markdown."""

import re

_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
BREAK = "\u200b"  # invisible, and ends a mention or an address


def printable(text: str) -> str:
    """The text with every character that could steer a terminal spelt out. Line ends and tabs stay."""
    return text if text.isprintable() else re.sub(_CONTROLS, lambda found: f"\\u{ord(found[0]):04x}", text)


def inert(text: str) -> str:
    """So that it mentions nobody and links nowhere, even inside a code span."""
    return re.sub(r"(?i)(@|:(?=//)|www(?=\.)|\w(?=\.[a-z]{2,9}/)|<(?=[#:/]))", rf"\1{BREAK}", printable(text))


def escape(text: str) -> str:
    return re.sub(r"[\\*_~`|\[\]<>#$]|&(?=\w+;)|(?<=\])\(", r"\\\g<0>", inert(text))


def guard_start(line: str) -> str:
    """What stands first on a line could begin a list, a rule or an underlined heading."""
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?!\d))", r"\1\\\2", line.strip())


def escape_line(text: str) -> str:
    """What stands in backticks stays code."""
    pieces = " ".join(text.split()).split("`")
    if len(pieces) % 2 == 0 or not all(pieces[1:-1]):
        pieces = ["`".join(pieces)]
    return guard_start("".join(code(piece) if at % 2 else escape(piece) for at, piece in enumerate(pieces)))


def code(text: str) -> str:
    """An inline code span."""
    return "`" + inert(" ".join(text.split())).replace("`", "'") + "`"


def fenced(lines: list[str]) -> str:
    body = re.sub("`(?=`)", f"`{BREAK}", inert("\n".join(lines)))
    return f"```\n{body}\n```"


def verbatim(text: str, language: str = "") -> str:
    """A code block to copy from. Nothing in the text is changed, so the fence outgrows its backticks."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
