"""The job and `fontmill suggest`, on a lake whose corpus and features are written by hand."""

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from fontmill.api import open_lake
from fontmill.bundle.terms import terms as write_terms
from fontmill.errors import FontmillError
from fontmill.fonts.names import describe
from fontmill.lake.lake import Lake
from fontmill_jobs.run import Run
from fontmill_jobs.settings import load_settings
from fontmill_jobs.steps import run_job
from fontmill_schemas.corpus import CORPUS
from fontmill_schemas.features import FEATURES
from fontmill_schemas.pairing import METHODS
from tests.lib.pairing.worlds import cyclic_world

CATALOGUE, PAIRS = cyclic_world(faces=210, pairs=540, width=768)
IDS = CATALOGUE.ids.tolist()
NAMED_PAIRS = [(IDS[header], IDS[body]) for header, body in zip(PAIRS.queries, PAIRS.partners, strict=True)]
UNEMBEDDED = [("Licensed-Copy", "Arial", 30), ("Arial-Bold", "CourierNew", 40), ("Arial-Bold", "Balka", 5)]
NAMED = ["Arial", "Arial-Bold", "CourierNew"]
EDITION = "Licensed-Copy"
"""Only the `fonts` table says that it is an edition of Arial-Bold."""
PUBLISHERS = 4
"""Too few to hold any out."""
SCRIPT, CAPITALS = "Dalka", "Halka"


def train_pairing(run):
    return run_job(run, "train_pairing")


def publish(lake, dataset, inputs, **rows):
    draft = lake.begin(dataset.name, inputs, {}, is_sample=False)
    for table in dataset.tables:
        draft.write_table(table, pa.Table.from_pylist(rows.get(table.name, []), table.schema))
        draft.manifest.rows[table.name] = len(rows.get(table.name, []))
    lake.publish(draft)
    return lake.require(dataset.name)


def fill(root, pairs):
    lake, names = Lake(root), [*IDS, *NAMED]
    counts = [{"task": "header_body", "header_font": h, "partner_font": b, "document_count": n} for h, b, n in pairs]
    documents = [
        {
            "document_id": str(row),
            "uri": f"/{row}.pdf",
            "status": "parsed",
            "publisher": f"site{row % PUBLISHERS}.example",
        }
        for row in range(len(pairs))
    ]
    page = {"page": 1, "header_text": "Title", "header_size_pt": 20, "body_size_pt": 10, "confidence": 1}
    pages = [page | {"document_id": str(row), "header_font": h, "body_font": b} for row, (h, b, _) in enumerate(pairs)]
    fonts = [{"font_id": name, "canonical_font_id": name, **describe(name)._asdict()} for name in names]
    fonts.append(fonts[names.index("Arial-Bold")] | {"font_id": EDITION, "pdf_names": ["XyzzyLicensed9"]})
    names.append(EDITION)
    corpus = publish(lake, CORPUS, [], pair_counts=counts, fonts=fonts, documents=documents, header_body_pairs=pages)
    features = [{"font_id": name, "features": row} for name, row in zip(IDS, CATALOGUE.features, strict=True)]
    odd = {SCRIPT: {"category": "script"}, CAPITALS: {"ascender_length": 0.1}}
    metrics = [{"font_id": name, **odd.get(name, {})} for name in names]
    publish(lake, FEATURES, [corpus], font_features=features, font_metrics=metrics)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    root = tmp_path_factory.mktemp("pairing")
    fill(root, [*((header, body, 1) for header, body in NAMED_PAIRS), *UNEMBEDDED])
    assert train_pairing(Run(load_settings({"lake": str(root), "pairing.popular_count": 5}))).state == "published"
    return root


@pytest.fixture
def lake(tmp_path, trained):
    return Lake(shutil.copytree(trained, tmp_path / "lake"))


def write_list(path, pairs):
    path.write_text("header,body\n" + "".join(f"{header},{body}\n" for header, body in pairs))
    return str(path)


def test_every_method_is_scored_on_every_split_and_setting(lake):
    rows = lake.require("pairing").where("pairing_scores", "metric", ["recall_at_10"]).to_pylist()
    assert len(rows) == 3 * 2 * len(METHODS)
    assert all(row["low"] <= row["value"] <= row["high"] for row in rows)


@pytest.mark.parametrize("method", ["blend", "asml", "ds_knn"])
@pytest.mark.parametrize(
    ("role", "direction", "step"), [("header", "header_to_partner", 1), ("body", "partner_to_header", 3)]
)
def test_suggest_follows_the_rule_and_agrees_with_the_table(lake, fontmill, method, role, direction, step):
    answer = json.loads(fontmill("suggest", f"--{role}", "balka bold", "--method", method, "--format", "json").out)
    faces = [row["recommended_font"] for row in answer]
    table = lake.require("pairing").where("pair_recommendations", "query_font", ["Balka-Bold"]).to_pylist()
    assert faces == [
        row["recommended_font"] for row in table if (row["method"], row["direction"]) == (method, direction)
    ]
    assert all(bool(row["reason"]) == (method == "blend") for row in answer)
    assert len({face.split("-")[0] for face in faces}) == 10
    assert {IDS.index(face) % 4 for face in faces[:5]} == {(IDS.index("Balka-Bold") + step) % 4}


def test_every_body_can_be_read_as_body_text(lake):
    rows = lake.require("pairing").where("pair_recommendations", "direction", ["header_to_partner"])
    bodies = set(rows["recommended_font"].to_pylist())
    assert len(bodies) > 60
    assert not any("-" in name for name in bodies)
    assert not bodies & {SCRIPT, CAPITALS, "CourierNew"}


def test_a_face_that_no_document_embeds_is_answered_from_its_pairs(trained):
    recommender = open_lake(trained).pairing()
    assert [s.recommended_font for s in recommender.suggest("Arial-BoldMT", top=2)] == ["Arial", "Balka"]
    assert recommender.suggest(body="arial")[0].recommended_font == "Arial-Bold"
    assert "Arial" not in [s.recommended_font for s in recommender.suggest("Arial-Bold", popular=False)]
    with pytest.raises(FontmillError, match="Give its font file"):
        recommender.suggest("Arial-Bold", method="asml")


def test_the_editions_of_a_face_share_their_pairs_and_are_listed_once(trained):
    recommender = open_lake(trained).pairing()
    edition, canonical = ([s[4:] for s in recommender.suggest(header)] for header in (EDITION, "Arial-Bold"))
    assert recommender.suggest("xyzzy licensed9")[0].query_font == EDITION
    assert edition == canonical and edition[0][1] == "Arial"
    headers = [s.recommended_font for s in recommender.suggest(body="Arial", top=100)]
    assert headers[0] == "Arial-Bold" and EDITION not in headers
    assert "Arial-Bold" not in [s.recommended_font for s in recommender.suggest(body=EDITION, top=100)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Say what"),
        (["--header", "Ariel"], "nearest names are Arial"),
        (["--header", "missing.ttf"], "No such file"),
        (["--header", __file__], "cannot be read as a font"),
        (["--header", "Balka", "--top", "0"], "1 or more"),
        (["--header", "Balka", "--contrast", "2"], "from 0"),
        (["--subheader", "Balka"], "too few header_subheader pairs"),
        (["--header", "Balka", "--only", "nowhere"], "no font 'nowhere'"),
        (["--header", "Balka", "--specimen", "pairs.gif"], ".png or .svg"),
    ],
)
def test_a_bad_question_gets_its_cause(lake, fontmill, arguments, message):
    assert message in fontmill("suggest", *arguments, status=1).err


def test_a_known_font_needs_no_heavy_library(trained):
    script = (
        "import sys; from fontmill_jobs.cli.main import main\n"
        "assert main(['suggest', '--header', 'Balka', '--lake', sys.argv[1]]) == 0\n"
        "assert not {'torch', 'lightgbm', 'pandas', 'pymupdf', 'sklearn', 'scipy.optimize'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, trained], check=True)


def test_too_few_pairs_skip_the_job_with_the_reason(run):
    fill(run.settings.lake, UNEMBEDDED)
    outcome = train_pairing(run)
    assert outcome.state == "skipped"
    assert "too few pairs" in outcome.reason


def test_a_users_list_and_votes_are_used_and_unmatched_names_listed(lake, make_run, tmp_path):
    votes = tmp_path / "votes.csv"
    votes.write_text("header,body_a,body_b,votes_a,votes_b\nBalka Bold,Dalka,Balka,9,2\n")
    pairs = write_list(tmp_path / "pairs.csv", [*NAMED_PAIRS, ("Balka", "Aallka")])
    run = make_run({"pairing.pairs": pairs, "pairing.votes": str(votes)})
    assert train_pairing(run).state == "published"
    version = lake.require("pairing")
    (unmatched,) = version.table("unmatched_names").to_pylist()
    assert (unmatched["name"], unmatched["nearest"][0]) == ("Aallka", "Aalka")
    assert any("'Aallka'" in check.advice and not check.passed for check in version.manifest.checks)
    assert version.where("vote_scores", "subject", ["blend"])["value"].to_pylist() == [1]
    assert train_pairing(run).state == "unchanged"


def test_a_clearly_worse_model_replaces_the_published_one_only_if_accepted(lake, make_run, tmp_path):
    headers, bodies = zip(*NAMED_PAIRS, strict=True)
    shuffled = zip(headers, np.random.default_rng(0).permutation(bodies), strict=True)
    settings, before = ({"pairing.pairs": write_list(tmp_path / "noise.csv", shuffled)}, lake.require("pairing").id)
    with pytest.raises(FontmillError, match="not clearly worse"):
        train_pairing(make_run(settings))
    assert lake.require("pairing").id == before
    assert train_pairing(make_run(settings, accept_change=True)).state == "published"


def test_a_list_can_be_added_to_the_corpus_and_says_what_it_lacks(lake, make_run, tmp_path):
    pairs = write_list(tmp_path / "mine.csv", [("Balka-Bold", "Falka")])
    train_pairing(make_run({"pairing.pairs": pairs, "pairing.with_corpus": True}))
    out = " ".join(lake.require("pairing").manifest.summary)
    assert "mine.csv and the corpus" in out and "no header_subheader pairs" in out
    recommender = open_lake(lake.store.root).pairing()
    reasons = {each.recommended_font: each.reason for each in recommender.suggest("Balka-Bold")}
    assert reasons["Falka"].startswith("in the given list")
    assert recommender.suggest("Arial-Bold")[0].reason.startswith("1 publisher pairs them, same family")
    assert train_pairing(make_run()).state == "unchanged"


def test_a_small_lake_leans_on_the_bundle_but_tabulates_only_its_own_faces(lake, make_run):
    alone = lake.require("pairing").table("pairing_scores")
    train_pairing(make_run({"pairing.use_bundle": True, "pairing.popular_count": 5}))
    version, recommender = lake.require("pairing"), open_lake(lake.store.root).pairing()
    assert version.table("pairing_scores").equals(alone)
    table = version.table("pair_recommendations")
    assert {*table["query_font"].to_pylist(), *table["recommended_font"].to_pylist()} <= {*IDS, *NAMED, EDITION}
    best = recommender.suggest("Lato-Bold")[0]
    assert best.recommended_font == "Lato" and "publishers pair them" in best.reason
    assert recommender.suggest("Arial-Bold", task="header_subheader")


def test_later_runs_keep_to_a_users_list_until_told_otherwise(lake, make_run, tmp_path):
    train_pairing(make_run({"pairing.pairs": write_list(tmp_path / "mine.csv", NAMED_PAIRS)}))
    (tmp_path / "mine.csv").unlink()
    assert train_pairing(make_run()).state == "unchanged"
    assert train_pairing(make_run({"pairing.from_corpus": True})).state == "published"
    assert lake.require("pairing").manifest.settings["pairs"] is None
    assert train_pairing(make_run()).state == "unchanged"


def test_the_terms_of_an_export_name_the_corpus_if_it_taught_a_task_that_the_list_lacks(lake, make_run, tmp_path):
    (path := tmp_path / "mine.csv").write_text(
        "header,body,subheader\n" + "".join(f"{h},,{s}\n" for h, s in NAMED_PAIRS)
    )
    train_pairing(make_run({"pairing.pairs": str(path)}))
    version = lake.require("pairing")
    contents = SimpleNamespace(document_count=100)
    terms = write_terms(SimpleNamespace(versions={"pairing": version}, version=lambda _: version, contents=contents))
    assert "a list of pairs that its trainer supplied" in terms and "which fonts are used together in" in terms
