"""Combines the three recommenders: a header for a text, and bodies that pair with it, annotated for a reader.

>>> Adviser(LakeOrBundle("lake")).answer([Question("Summer sale", Reader(age=60))])
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from fontmill.errors import require_positive_top
from fontmill.fallback import LakeOrBundle
from fontmill.intervals import Estimate
from fontmill.questions import Question
from fontmill.readability.recommender import Reader, ReaderRecommender
from fontmill.recommenders import Recommenders
from fontmill_schemas.corpus.columns import TASKS
from fontmill_schemas.facts import ReadabilityFacts

if TYPE_CHECKING:
    from fontmill.pairing.recommender import Recommender, Suggestion
    from fontmill.text.recommender import TextFont


class Advice(NamedTuple):
    kind: str
    """`header` for a text or a body, `voted` for a text, `body` for a header, `study` or `catalogue` for a reader."""
    rank: int
    recommended_font: str
    probability: float | None = None
    wpm_gain: float | None = None
    header_font: str | None = None
    is_sample: bool = False
    body_font: str | None = None
    reason: str | None = None


class Adviser:
    """Loads only the models that its questions need. `filters` are `only`, `category` and `tag`."""

    def __init__(
        self, models: LakeOrBundle, top: int = 10, popular: bool = True, contrast: float = 0.5, **filters: Any
    ) -> None:
        require_positive_top(top)
        self.models, self.notes, self.filters = models, models.notes, filters
        self.top, self.popular, self.contrast = top, popular, contrast
        self._pairings: dict[int, Recommender] = {}
        self._partners: dict[tuple[str | None, str | None], list[Suggestion]] = {}

    def answer(self, questions: Sequence[Question]) -> Iterator[list[Advice]]:
        for question in questions:
            question.check()
        for_text = self._for_texts([question.text for question in questions if question.text is not None])
        for text, reader, header, body in questions:
            headers, voted = ([], []) if text is None else for_text[text]
            if headers and reader:
                header = self._first_pairable(headers)
            if body is not None:
                yield self._headers(body)
            elif header is not None:
                yield headers + self._bodies(header, reader) + voted
            else:
                yield headers + voted + (self._for_reader(reader) if reader else [])

    def _for_texts(self, texts: list[str]) -> dict[str, tuple[list[Advice], list[Advice]]]:
        if not texts:
            return {}
        model, none = self.models.choose("text").text(), [list["TextFont"]()] * len(texts)
        if model.no_headers:
            self.notes[f"No headers from the catalogue: when the model was trained, {model.no_headers}"] = None
        elif not model.info.has_themes:
            self.notes["This text model knows no themes. `fontmill train text` makes one that does."] = None
        headers = none if model.no_headers else model.headers(texts, self.top, self.popular, **self.filters)
        voted = model.voted(texts, self.top, **self.filters) if model.info.voted_fonts else none
        return {
            text: (_listed("header", faces), _listed("voted", fonts))
            for text, faces, fonts in zip(texts, headers, voted, strict=True)
        }

    def _for_reader(self, reader: Reader) -> list[Advice]:
        model = self._model_for(reader)
        lists = {
            "study": model.study_fonts(reader, **self.filters),
            "catalogue": model.catalogue_fonts(reader, **self.filters),
        }
        self._note_gain("default", "among the study's fonts")
        if lists["catalogue"]:
            self._note_gain("unseen_font", "by measurements alone")
        return [
            Advice(kind, rank, font.font, wpm_gain=font.wpm_gain, is_sample=font.is_sample)
            for kind, fonts in lists.items()
            for rank, font in enumerate(fonts[: self.top], 1)
        ]

    def _headers(self, body: str) -> list[Advice]:
        return [_paired("header", each)._replace(body_font=each.query_font) for each in self._suggest(None, body)]

    def _bodies(self, header: str, reader: Reader | None) -> list[Advice]:
        """The reader's gains reorder them only if the reader model has a significant gain on unseen fonts."""
        bodies = [_paired("body", each)._replace(header_font=each.query_font) for each in self._suggest(header, None)]
        if reader is None or not self._has_study:
            return bodies
        model = self._model_for(reader)
        gains = {font.font: font.wpm_gain for font in model.catalogue_fonts(reader, False, **self.filters)}
        is_sample = model.version.manifest.is_sample
        bodies = [
            b._replace(wpm_gain=gains.get(b.recommended_font), is_sample=b.is_sample or is_sample) for b in bodies
        ]
        if any(body.wpm_gain is None for body in bodies):
            self.notes["A body with no wpm_gain lies outside the study's range, or lacks letters."] = None
        if not self._note_gain("unseen_font", "by measurements alone"):
            self.notes["The bodies keep the pairing model's order, since the reader model has no significant gain."] = (
                None
            )
            return bodies
        bodies.sort(key=lambda body: -(body.wpm_gain or 0))
        return [body._replace(rank=rank) for rank, body in enumerate(bodies, 1)]

    def _suggest(self, header: str | None, body: str | None) -> list[Suggestion]:
        if (header, body) not in self._partners:
            recommender = self._pairing(self.models.choose("pairing", header or body))
            options = {"top": self.top, "popular": self.popular, "contrast": self.contrast, **self.filters}
            self._partners[header, body] = recommender.suggest(header, body, **options)
        return self._partners[header, body]

    def _pairing(self, source: Recommenders) -> Recommender:
        if id(source) not in self._pairings:
            self._pairings[id(source)] = source.pairing()
        return self._pairings[id(source)]

    def _first_pairable(self, headers: list[Advice]) -> str | None:
        """The first that the pairing model knows. It may have another corpus than the text model, if one is pinned."""
        pairing = self._pairing(self.models.choose("pairing"))
        known = pairing.library.select(self.filters.get("only")).catalogue.rows if TASKS[0] in pairing.tasks else {}
        found = next((header.recommended_font for header in headers if header.recommended_font in known), None)
        if found is None:
            self.notes["The pairing model has no bodies for these headers. Try `fontmill train pairing`."] = None
        return found

    def _note_gain(self, method: str, how: str) -> bool:
        """Returns whether the gain is sure."""
        if not (interval := self._readability.version.facts(ReadabilityFacts).gains_over_random.get(method)):
            return False
        gain = Estimate(*interval)
        doubt = "" if gain.low > 0 else " That is no clear gain."
        note = f"On held-out readers the first choice {how} gained {gain:+.1f} WPM over a random font.{doubt}"
        self.notes[note] = None
        return gain.low > 0

    def _model_for(self, reader: Reader) -> ReaderRecommender:
        if (ages := self._readability.models.ages) and not ages[0] <= reader.age <= ages[1]:
            self.notes[f"The study's readers were {ages[0]:g} to {ages[1]:g}: the nearest age is used."] = None
        return self._readability

    @cached_property
    def _readability(self) -> ReaderRecommender:
        return self.models.own.readability()

    @cached_property
    def _has_study(self) -> bool:
        if not (found := "readability" in self.models.own.versions):
            advice = "there is no readability model. Try `fontmill train readability`."
            self.notes[f"The bodies have no gains for the reader: {advice}"] = None
        return found


def _listed(kind: str, fonts: list[TextFont]) -> list[Advice]:
    return [
        Advice(kind, rank, font.font, font.probability, is_sample=font.is_sample, reason=font.reason or None)
        for rank, font in enumerate(fonts, 1)
    ]


def _paired(kind: str, suggestion: Suggestion) -> Advice:
    _, _, _, _, rank, font, score, is_sample, reason = suggestion
    return Advice(kind, rank, font, score, is_sample=is_sample, reason=reason)
