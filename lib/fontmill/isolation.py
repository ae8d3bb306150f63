"""Runs risky work in a reused child process, so that a hang or a crash costs one item.

MuPDF handles no signals while it works, so only another process can enforce a deadline.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import ceil
from multiprocessing.connection import Connection, Pipe
from typing import Any, Literal, NamedTuple

import psutil

from fontmill.errors import FontmillError

POLL_SECONDS = 0.05
KEPT_UP_TO_MB = 250
"""A child keeps the heap that its largest item needed, so one that uses more than this is not reused."""


class Note(NamedTuple):
    """A partial result, which is kept even if the item then fails. It is also a heartbeat: it restarts the deadline."""

    value: Any


class Failure(NamedTuple):
    status: Literal["timed_out", "crashed"]
    reason: str


class Limits(NamedTuple):
    seconds: float
    memory_mb: int


Task = Callable[[Sequence[Any]], Iterator[Any]]
"""Picklable. For each item in turn it yields any Notes, then one result."""


class _Child:
    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        with theirs:
            self.process = psutil.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,  # where MuPDF prints its complaints
            )

    def start(self, task: Task, items: Sequence[Any], limits: Limits) -> None:
        self.pipe.send((task, items, limits))
        self.pipe.recv()  # imports are done, so they neither count against a deadline nor get an item blamed

    def next_result(self, limits: Limits) -> tuple[Any, Any]:
        note, deadline = None, time.monotonic() + limits.seconds
        while True:
            try:
                if self.pipe.poll(POLL_SECONDS):
                    message = self.pipe.recv()
                    if isinstance(message, FontmillError):
                        raise message
                    if not isinstance(message, Note):
                        return note, message
                    note, deadline = message.value, time.monotonic() + limits.seconds
                elif time.monotonic() > deadline:
                    return note, Failure("timed_out", f"Parsing took more than {limits.seconds:g} s")
                elif self.process.memory_info().rss > limits.memory_mb << 20:
                    return note, Failure("crashed", f"Parsing needed more than {limits.memory_mb} MB")
            except EOFError, OSError, psutil.NoSuchProcess:
                code = self.process.wait()
                how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
                return note, Failure("crashed", f"The parser died: {how}")

    def is_bloated(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return self.process.memory_info().rss > KEPT_UP_TO_MB << 20
        return True

    def stop(self) -> None:
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()
        self.pipe.close()


_idle: list[_Child] = []


def isolated(task: Task, items: Sequence[Any], limits: Limits) -> Iterator[tuple[Any, Any]]:
    """For each item, its last note and its result or Failure.

    An item that crashes gets a second try in a fresh child, since an earlier item or the system may be to blame.
    """
    done, tried_again = 0, -1
    while done < len(items):
        child = _idle.pop() if _idle and _idle[-1].process.poll() is None else _Child()
        try:
            child.start(task, items[done:], limits)
            while done < len(items):
                note, result = child.next_result(limits)
                is_failure = isinstance(result, Failure)
                if is_failure and result.status == "crashed" and tried_again != done:
                    tried_again = done
                    break
                done += 1
                yield note, result
                if is_failure:
                    break
            else:
                if not child.is_bloated():
                    _idle.append(child)
        finally:
            if child not in _idle:
                child.stop()


def serve(pipe: Connection) -> None:
    while True:
        try:
            task, items, limits = pipe.recv()
        except EOFError:
            os._exit(0)
        pipe.send(None)
        # If the parent is killed while we hang, the alarm's default action ends us.
        patience = 2 * ceil(limits.seconds) + 60
        signal.alarm(patience)
        try:
            for message in task(items):
                pipe.send(message)
                signal.alarm(patience)
        except FontmillError as error:  # no item is to blame, so it must stop them all
            pipe.send(error)
        signal.alarm(0)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
