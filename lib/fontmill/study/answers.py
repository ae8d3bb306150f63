"""The answers' file: one JSON line for each screen that a participant answered, only ever appended to."""

import fcntl
import os
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from fontmill.errors import FontmillError

ANSWERS_FILE = "answers.jsonl"


class Answer(msgspec.Struct):
    participant: str
    slot: int
    """Which of the study's balanced assignments the participant has."""
    step: int
    time: datetime
    kind: str
    about: dict[str, Any]
    values: dict[str, Any]
    milliseconds: float
    was_interrupted: bool
    """The tab was hidden, or the screen may have been shown before."""
    width: int
    """Of the text's column, in CSS pixels."""


def read_answers(folder: Path) -> list[Answer]:
    """Safe while the study is served. A last line that was cut short was never acknowledged, and is left out."""
    path, answers = folder / ANSWERS_FILE, []
    lines = path.read_bytes().split(b"\n")
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                answers.append(msgspec.json.decode(line, type=Answer))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            if number < len(lines):
                raise FontmillError(f"{path}, line {number}, is damaged: {error}. Mend or delete that line.") from None
    return answers


class AnswerLog:
    """The only writer of a study's answers. The system releases its lock when it dies."""

    def __init__(self, folder: Path) -> None:
        self._file = (folder / ANSWERS_FILE).open("a+b", buffering=0)
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise FontmillError(f"{folder} is being served. Stop that server first.") from None
        self._file.seek(0)
        data = self._file.read()
        self._size = data.rfind(b"\n") + 1
        try:  # a whole answer whose line lacks its end, as an editor may leave it, is kept
            msgspec.json.decode(data[self._size :], type=Answer)
            self._size = len(data) + self._file.write(b"\n")
        except msgspec.DecodeError, UnicodeDecodeError:
            self._file.truncate(self._size)

    def append(self, answer: Answer) -> None:
        """Returns once the answer is on the disk. If that fails, as on a full disk, none of it stays."""
        line, written = msgspec.json.encode(answer) + b"\n", 0
        try:
            while written < len(line):
                written += self._file.write(line[written:])
            os.fsync(self._file.fileno())
        except OSError:
            self._file.truncate(self._size)
            raise
        self._size += len(line)

    def close(self) -> None:
        self._file.close()
