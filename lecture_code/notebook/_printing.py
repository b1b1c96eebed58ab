"""Keep a `print` inside a loop from flooding a page, without stopping the loop."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout


class _Limited(io.TextIOBase):
    def __init__(self, show: Callable[[str], object], limit: int) -> None:
        self.show, self.limit, self.room = show, limit, limit

    def write(self, text: str) -> int:
        if self.room >= 0:
            self.show(text[: self.room])
            self.room -= len(text)
            if self.room < 0:
                self.show(f"\n… Only the first {self.limit:,} characters are shown.\n")
        return len(text)


@contextmanager
def limited_printing(
    limit: int, show: Callable[[str], object] | None = None
) -> Iterator[None]:
    """Pass on the first characters that the block prints, and drop the rest."""
    stream = _Limited(show or sys.stdout.write, limit)
    with redirect_stdout(stream), redirect_stderr(stream):
        yield
