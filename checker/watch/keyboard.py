"""Single keys, without waiting for Enter, on any system."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator

# What terminals send for the keys that have names. Windows puts one of two marks before a letter.
NAMES = {
    **dict.fromkeys(["\x1b[A", "\x1bOA", "\xe0H", "\x00H", "k"], "up"),
    **dict.fromkeys(["\x1b[B", "\x1bOB", "\xe0P", "\x00P", "j"], "down"),
    **dict.fromkeys(["\x1b[5~", "\xe0I", "\x00I"], "page up"),
    **dict.fromkeys(["\x1b[6~", "\xe0Q", "\x00Q", " "], "page down"),
    **dict.fromkeys(["\r", "\n", "\x1b"], "back"),
    **dict.fromkeys(["\x03", "\x04"], "q"),
    "\x1a": "suspend",
}
KEY = re.compile(r"\x1b\[[0-9;]*.|\x1bO.|[\xe0\x00].|.", re.DOTALL)


def keys_in(typed: str) -> list[str]:
    return [NAMES.get(key, key.lower()) for key in KEY.findall(typed)]


def pressed() -> list[str]:
    """The keys pressed since the last call. It never waits."""
    return keys_in(_typed())


if sys.platform == "win32":
    import msvcrt

    @contextlib.contextmanager
    def listening() -> Iterator[None]:
        yield

    def _typed() -> str:
        typed = ""
        while msvcrt.kbhit():
            typed += (key := msvcrt.getwch())
            if key in "\xe0\x00":
                typed += msvcrt.getwch()
        return typed

else:
    import select
    import termios
    import tty

    @contextlib.contextmanager
    def listening() -> Iterator[None]:
        """Ctrl-Z comes as a key too, so that the screen can be put right before it takes effect."""
        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin)
            mode = termios.tcgetattr(sys.stdin)
            mode[tty.CC][termios.VSUSP] = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
            termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)
            yield
        finally:
            with contextlib.suppress(termios.error):  # The terminal may have been closed.
                termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)

    def _typed() -> str:
        if not select.select([sys.stdin], [], [], 0)[0]:
            return ""
        typed = os.read(sys.stdin.fileno(), 1024) or b"q"  # Nothing more will ever come.
        return typed.decode("ascii", "ignore")
