"""Any event as lines."""

from edscript.base.errors import Error
from edscript.lang.values.events import Entry, Initiative, Notice
from edscript.lang.values.results import Result, Told
from edscript.report.lines import Line, Look, one_line
from edscript.report.rolls import initiative_lines, result_lines, told_line


def _warning_text(warning: Error) -> str:
    """A warning about one line that was just typed needs no place."""
    source = warning._span[0] if warning._span else None
    if source and source.name in ("<input>", "<command line>") and "\n" not in source.text:
        return str(Error(warning.kind, warning.message, warning.hint))
    return str(warning)


def entry_lines(entry: Entry, look: Look) -> list[Line]:
    if isinstance(entry, Result):
        return result_lines(entry)
    if isinstance(entry, Initiative):
        return initiative_lines(entry, look)
    if isinstance(entry, Notice):
        return [[("warn", "warning: "), ("", one_line(_warning_text(entry.warning)))]]
    if isinstance(entry, Told) and not entry.view:
        return [told_line(entry)]
    from edscript.report.display import view_lines  # a plain roll needs no charts, sheets or pages

    return view_lines(entry.view, look)
