"""A rules scripting language for the tabletop game Earthdawn.

Only the names in `__all__` are public. The modules inside may change in any release.
"""

from edscript.api.entry import Interpreter, Program, compile, evaluate, load
from edscript.api.outcome import Character, Outcome
from edscript.errors import Error
from edscript.limits import Limits
from edscript.version import VERSION as __version__

__all__ = [
    "Character",
    "Error",
    "Interpreter",
    "Limits",
    "Outcome",
    "Program",
    "__version__",
    "compile",
    "evaluate",
    "load",
]
