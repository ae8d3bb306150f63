"""A study is a series of screens. The browser is sent one at a time, and never the meaning of its options."""

from collections.abc import Generator, Mapping, Sequence
from random import Random
from typing import Any, Literal

from msgspec import Struct

from fontmill.errors import FontmillError

Values = dict[str, Any]
"""By question: what was typed, the chosen option's value, or a ranking's list of values."""


class Sample(Struct):
    text: str
    font: str
    """One of the study's fonts, or a generic family of CSS."""
    role: Literal["header", "body", "display"] = "body"


class Option(Struct):
    value: Any
    label: str
    samples: Sequence[Sample] = ()


class Question(Struct):
    name: str
    label: str
    options: Sequence[Option] = ()
    widget: Literal["list", "scale", "cards", "toggle", "ranking", "number", "text"] = "list"
    samples: Sequence[Sample] = ()
    between: tuple[int, int] = (1, 1)
    """The bounds of a number, of a text's length, or of how many options are picked."""

    def value_of(self, given: list[int] | int | str | None) -> Any:
        """Options are given by their positions."""
        low, high = self.between
        if self.widget == "number" and isinstance(given, int) and low <= given <= high:
            return given
        if self.widget == "text" and isinstance(given, str) and low <= len(given) <= high:
            return given.strip()
        if isinstance(given, list) and self.options and low <= len(given) <= high:
            values = [self.options[index].value for index in dict.fromkeys(given) if 0 <= index < len(self.options)]
            if len(values) == len(given):
                return values if self.widget == "ranking" else values[0]
        raise FontmillError(f"That is no answer to the question {self.label!r}")


class Screen(Struct):
    kind: str
    title: str
    text: str = ""
    questions: Sequence[Question] = ()
    samples: Sequence[Sample] = ()
    about: Mapping[str, Any] = {}
    """Stored with the answer, and not sent."""

    def for_browser(self, font_files: Mapping[str, str]) -> dict[str, Any]:
        def samples(owner: Screen | Question | Option) -> list[dict[str, str]]:
            return [{"text": s.text, "role": s.role, "font": font_files.get(s.font, s.font)} for s in owner.samples]

        questions = [
            {
                **{name: getattr(question, name) for name in ("name", "label", "widget", "between")},
                "samples": samples(question),
                "options": [{"label": option.label, "samples": samples(option)} for option in question.options],
            }
            for question in self.questions
        ]
        shown = {"kind": self.kind, "title": self.title, "text": self.text}
        return shown | {"samples": samples(self), "questions": questions}


Screens = Generator[Screen, Values]
"""One participant's screens. Each `yield` returns their answers to that screen."""


def shuffled[Item](items: Sequence[Item], random: Random) -> list[Item]:
    return random.sample(items, len(items))
