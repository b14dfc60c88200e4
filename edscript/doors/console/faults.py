"""What a door says of an exception that nobody expected. The layers below let it pass, so that tests see it."""

import errno
import os

from edscript.base.errors import Error

_OF_A_STREAM = (errno.EPIPE, errno.EIO, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EINVAL)


def as_error(cause: Exception, outcome: str = "Nothing was changed.") -> Error:
    """An interrupt is raised again, and so is a failure of the output, where nothing more can be said."""
    if isinstance(cause, Error):
        return cause
    if isinstance(cause.__cause__, KeyboardInterrupt):  # Python 3.11 wraps one that comes while a class is made
        raise KeyboardInterrupt
    if isinstance(cause, OSError) and cause.errno in _OF_A_STREAM and not cause.filename:
        raise cause
    if isinstance(cause, MemoryError):
        return Error("limit", f"The machine has run out of memory. {outcome}", "Keep fewer or smaller lists and texts.")
    # Its own text is left out, since it could hold what a stranger must not see.
    what, step = type(cause).__name__, cause.__traceback__
    while step:
        if step.tb_frame.f_globals.get("__name__", "").startswith("edscript."):
            file = os.path.basename(step.tb_frame.f_code.co_filename)
            what = f"{type(cause).__name__} in {file}, line {step.tb_lineno}"
        step = step.tb_next
    message = f"This is a fault of edscript's, and not yours ({what}). {outcome}"
    return Error("internal", message, "Please report it, with what you typed.")
