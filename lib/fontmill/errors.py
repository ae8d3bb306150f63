"""The errors that users are meant to read."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class FontmillError(Exception):
    """Something that the user can mend. The message names the cause, and no traceback is shown."""


class TooLittleData(FontmillError):
    """A model cannot be trained on what there is. Its job is skipped with this reason, and does not fail."""


def unknown(kind: str, name: str, known: Iterable[str]) -> FontmillError:
    """The error for a misspelt name, which offers the nearest right one."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0)
    hint = f" The nearest is {by_folded[nearest[0]]!r}." if nearest else ""
    return FontmillError(f"There is no {kind} {name!r}.{hint}")


def cause_of(error: BaseException) -> str:
    """The line that says what went wrong, which Spark buries in a worker's traceback and Java's."""
    if isinstance(error, FontmillError):
        return str(error)
    raised = re.findall(r"^(?:Caused by: )?([\w.]+(?:Error|Exception)\b.*)", str(error), re.MULTILINE)
    return raised[-1] if raised else f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
