"""Settings of the model that chooses fonts for a reader."""

from typing import Annotated

from msgspec import Meta

from fontmill.section import Section


class ReadabilitySettings(Section, frozen=True):
    data: Annotated[str | None, Meta(description="Folder of a reading study. The lake remembers it.")] = None
    folds: Annotated[int, Meta(ge=2, description="Folds of readers on which the models are scored.")] = 10
    repeats: Annotated[
        int, Meta(ge=1, description="Times that the folds are drawn anew, and that the shuffled control is run.")
    ] = 5
    min_wpm: Annotated[float, Meta(ge=0, description="Slower readings are dropped.")] = 100.0
    max_wpm: Annotated[float, Meta(gt=0, description="Faster readings are dropped.")] = 650.0
    min_comprehension: Annotated[
        float, Meta(ge=0, le=1, description="Readers with a lower mean comprehension are dropped.")
    ] = 0.66
