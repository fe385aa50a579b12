"""The tokload command, which is compiled into the module."""

import os
import signal
import sys

from ._core import run_command


def main() -> int:
    # Python ignores these two, and acts on Ctrl-C only between its own instructions.
    for name in ("SIGPIPE", "SIGXFSZ"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command([os.fsencode(word) for word in sys.argv])


if __name__ == "__main__":
    sys.exit(main())
