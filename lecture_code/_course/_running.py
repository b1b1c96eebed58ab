"""Run a submission in a sandbox, within limits, and put questions to it.

A statement that hangs, crashes or takes too much memory is left out, and those before
it run again in a new sandbox.
"""

import json
import subprocess
import time
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cloudpickle
import psutil

from lecture_code._course._sandbox import Sandbox
from lecture_code._course._statements import Statement

_MOST_STOPS = 6
_MOST_TIME_LIMITS = 20
_LONGEST_REPLY = 20_000_000
_SECONDS_TO_START = 300


@dataclass(frozen=True)
class Limits:
    seconds: int
    megabytes: int


class Stopped(Exception):
    """Its message ends a sentence about what was running."""


class Run:
    """One submission. Whoever calls `reach` must call `close`."""

    def __init__(self, code: list[Statement], box: Sandbox, limits: Limits) -> None:
        self.code, self.limits, self._box = code, limits, box
        self.notes: dict[int, str] = {}
        """What went wrong with each statement, by its place in `code`."""
        self.stops = 0
        self._left_out: set[int] = set()
        self._process: subprocess.Popen[bytes] | None = None
        self._next = 0
        self._end = time.monotonic() + _MOST_TIME_LIMITS * limits.seconds

    def reach(self, last: int) -> None:
        """Run the statements as far as this one."""
        while not self._process or self._next <= last:
            if time.monotonic() > self._end:
                self.stops += 1
                raise Stopped("was not tried, since the notebook ran for too long")
            if self.stops >= _MOST_STOPS:
                raise Stopped("was not tried, since too much had to be stopped")
            if not self._process:
                self._start()
            elif (index := self._next) in self._left_out:
                self._next += 1
            else:
                self._next += 1
                self._run(index)

    def ask(self, *request: object, deadline: float | None = None) -> dict[str, Any]:
        """Call a function of `_inside`. The student may have written the reply."""
        deadline = deadline or time.monotonic() + self.limits.seconds
        try:
            return self._wait(cloudpickle.dumps(request), deadline)
        except Stopped:
            self.stops += 1
            raise

    def close(self) -> None:
        if process := self._process:
            self._process = None
            self._box.stop(process)
            process.wait()

    def _start(self) -> None:
        process = self._box.start("-m", "lecture_code._course._inside")
        self._process, self._next = process, 0
        try:
            self.ask("start", deadline=time.monotonic() + _SECONDS_TO_START)
        except Stopped as why:
            said = process.stderr.read().decode()[-500:] if process.stderr else ""
            raise OSError(
                f"before any student's code ran, Python {why}.\n{said}".strip()
            ) from why

    def _run(self, index: int) -> None:
        statement = self.code[index]
        try:
            error = str(self.ask("run", statement.source).get("error", ""))
        except Stopped as why:
            self._left_out.add(index)
            self.notes[index] = f"{statement.cell} {why}, so a statement was left out."
        else:
            if error.strip():
                first = error.strip().splitlines()[0]
                self.notes[index] = f"{statement.cell} raised {first[:200]}"

    def _wait(self, request: bytes, deadline: float) -> dict[str, Any]:
        process = self._process
        assert process
        # Only a thread can wait on a pipe on every system. Closing sets it free.
        with futures.ThreadPoolExecutor(1) as thread:
            reply = thread.submit(_exchange, process, request)
            try:
                while futures.wait([reply], timeout=0.05).not_done:
                    if time.monotonic() > deadline:
                        seconds = self.limits.seconds
                        raise Stopped(f"ran for more than {seconds} seconds")
                    if _bytes_used(process.pid) > self.limits.megabytes * 1e6:
                        megabytes = self.limits.megabytes
                        raise Stopped(f"used more than {megabytes} MB of memory")
                return reply.result()
            except BaseException:
                self.close()
                raise


def _exchange(process: "subprocess.Popen[bytes]", request: bytes) -> dict[str, Any]:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(request)
        process.stdin.flush()
        return dict(json.loads(process.stdout.readline(_LONGEST_REPLY)))
    except (OSError, ValueError, TypeError, RecursionError) as error:
        raise Stopped("crashed") from error


def _bytes_used(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        for member in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                total += member.memory_info().rss
    return total
