"""Where the command starts. It imports the rest only once it is ready for Ctrl-C."""

import gc
import os
import sys

_INTERRUPTED = 130


def main() -> int:
    try:
        import signal

        # An exception inside an import may be printed or swallowed, and there is nothing to clean up yet.
        usual = signal.getsignal(signal.SIGINT)
        if usual is signal.default_int_handler:
            signal.signal(signal.SIGINT, lambda *_: os._exit(_INTERRUPTED))
        gc.disable()  # what the imports make lasts to the end, so looking for garbage in it only slows the start
        from edscript.doors.cli import run_command

        gc.freeze()
        gc.enable()
        signal.signal(signal.SIGINT, usual)
        status = run_command(sys.argv[1:])
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Python's own exit would print a traceback too
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        # Python 3.11 wraps an interrupt that comes while a later import makes a class.
        if isinstance(error.__cause__, KeyboardInterrupt):
            return _INTERRUPTED
        from edscript.doors.console.faults import as_error

        print(f"error: {error if isinstance(error, ImportError) else as_error(error)}", file=sys.stderr)
        return 1
    return status


if __name__ == "__main__":
    sys.exit(main())
