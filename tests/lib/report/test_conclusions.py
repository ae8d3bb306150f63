"""The Models section's sentences follow the scores, whichever way those fall."""

import pytest

from fontmill.report.conclusions import pairing_conclusion, reader_conclusion, text_conclusion
from fontmill.report.methods import describe_method

RECALL = "cross_family_recall_at_10"


def score(value, margin=0.05, **more):
    return {"value": value, "low": value - margin, "high": value + margin, "gain_low": None, "gain_high": None} | more


def scored(gain=None, **recalls):
    methods = {
        name: {RECALL: score(value, method=name, metric=RECALL, query_count=80)} for name, value in recalls.items()
    }
    if gain is not None:
        methods["blend"]["cross_family_gain_at_10"] = score(gain, 0.01)
    return {"header_body": {"full": methods}}


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        (scored(blend=0.5, popularity=0.2), ["Blend is the best", "50%", "used, significantly above popularity’s 20%"]),
        (scored(blend=0.25, popularity=0.2), ["not significantly above"]),
        (scored(0.05, blend=0.25, popularity=0.2), ["used, significantly above"]),
        (scored(blend=0.2, popularity=0.2), ["No method pairs better"]),
        (scored(asml=0.6, blend=0.3, popularity=0.2), ["ASML is the best", "The default, Blend, has 30%"]),
    ],
)
def test_the_best_method_is_read_from_the_strictest_split(scores, said):
    easier = scored(same_family=0.9, popularity=0.1)
    sentences = pairing_conclusion({"header": easier, "publisher": scores}, {"header_body.pairs": 1200.0})
    for words in (*said, "1,200 distinct pairs", "80 headers from publishers that training never saw"):
        assert words in sentences


def test_a_test_that_every_method_passes_names_no_winner():
    assert "too few bodies" in pairing_conclusion({"header": scored(blend=1, popularity=1)}, {})


@pytest.mark.parametrize(
    ("gain", "verdict"), [(9, "a significant gain"), (3, "no significant gain"), (-9, "a significant loss")]
)
def test_the_reader_models_gain_is_sure_only_if_its_interval_says_so(gain, verdict):
    assert f"has {verdict} against" in reader_conclusion({"default": {"random": score(gain, 5)}}, 252)


@pytest.mark.parametrize(
    ("gain", "verdict"), [(4, "significantly beats"), (1, "no significant gain"), (-4, "significantly worse")]
)
def test_a_text_model_is_judged_by_its_paired_gain(gain, verdict):
    own = score(40 + gain, 10, gain_low=gain - 2, gain_high=gain + 2)
    methods = {"catalogue": {"recall_at_10": own}, "popularity": {"recall_at_10": score(40, 10)}}
    assert verdict in text_conclusion({"documents": methods})


def test_a_method_that_a_user_added_needs_no_description():
    assert describe_method("pairing", "least_squares") == ("Least squares", "")
