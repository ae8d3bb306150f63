"""Renders the report: one self-contained HTML file that makes no network request."""

import hashlib
import zlib
from base64 import b64encode
from functools import partial
from importlib.metadata import version as installed_version
from importlib.resources import files

import jinja2
import msgspec

from fontmill.lake.duck import connect
from fontmill.lake.lake import Lake
from fontmill.report.axes import Scale
from fontmill.report.conclusions import HELD_OUT, ranked
from fontmill.report.corpus import POPULAR, describe_corpus
from fontmill.report.face_index import index_faces
from fontmill.report.methods import describe_method
from fontmill.report.models import MODELS, describe_models, real_models
from fontmill.report.outlines import pack_outlines
from fontmill.report.privacy import without_paths
from fontmill.report.runs import describe_change, describe_run
from fontmill.report.sizes import describe_sizes
from fontmill.report.tables import Tables
from fontmill.report.usage import describe_usage, find_main_type
from fontmill_schemas.datasets import DATASETS

KEY = "report.html"
MEMORY_LIMIT = "1GB"
MAX_FACES = 100_000
PAGE_BYTES = 9_990_000
DATA_BYTES = 7_200_000
"""For the faces and their outlines. Base64 adds a third, and the last outlines are dropped if the page is too large."""
INDEX_BYTES = 5_500_000

STYLES = ("page.css", "charts.css", "explorer.css")
SCRIPTS = (
    *("face_index.js", "search.js", "typesetting.js", "pairings.js", "face_sheet.js"),
    *("map_layout.js", "map.js", "explorer.js", "page.js"),
)
PAGE_FACES = ("light", "regular", "italic")


def write_report(lake: Lake) -> str:
    """Brings LAKE/report.html and the lake's views up to date, and gives the report's URI."""
    lake.repair_views()
    # Jobs may finish concurrently. Checking again after writing keeps a slow one from leaving an outdated page.
    while not (lake.store.get(KEY) or b"").endswith(fingerprint := _fingerprint(lake)):
        lake.store.put(KEY, render(lake, is_in_lake=True).encode() + fingerprint)
    return lake.store.uri(KEY)


def _fingerprint(lake: Lake) -> bytes:
    """A closing HTML comment with a digest of the versions that the page shows."""
    made_from = installed_version("fontmill"), [lake.pointer(dataset).version for dataset in DATASETS]
    return f"\n<!-- {hashlib.sha256(repr(made_from).encode()).hexdigest()} -->\n".encode()


def render(lake: Lake, is_in_lake: bool = False, names_publishers: bool = False) -> str:
    """The page for the latest versions. Only from within the lake can it link to Data Docs without a path."""
    versions = lake.published()
    corpus = versions.get("corpus")
    change = describe_change(lake, corpus, MEMORY_LIMIT) if corpus else None
    with connect(MEMORY_LIMIT) as db:
        models = describe_models(Tables(db, real_models(versions)))
        tables = Tables(db, versions)
        find_main_type(tables)
        facts = {
            "corpus": describe_corpus(tables),
            "usage": describe_usage(tables, names_publishers),
            "sizes": describe_sizes(tables),
        }
        index = _pack_index(tables)
        specimens = pack_outlines(tables, DATA_BYTES - len(index))
    script = "".join(_asset(name).decode() for name in SCRIPTS)
    fill = partial(
        _template().render,
        **facts,
        models=models,
        unscored=[name for name in MODELS if name in versions and versions[name].manifest.is_sample],
        change=change,
        runs={name: describe_run(version, versions) for name, version in versions.items()},
        is_in_lake=is_in_lake,
        index=_base64(index),
        script=script,
        script_digest=_base64(hashlib.sha256(script.encode()).digest()),
        style="".join(_asset(name).decode() for name in STYLES),
        page_faces={name: _base64(_asset(f"spectral-{name}.woff2")) for name in PAGE_FACES},
    )
    room = PAGE_BYTES - len(fill(specimens="").encode())
    batches = list(map(_base64, specimens))
    while batches and sum(len(batch) + 1 for batch in batches) > room:
        batches.pop()
    return fill(specimens=" ".join(batches))


def _pack_index(tables: Tables) -> bytes:
    limit = MAX_FACES
    while len(index := zlib.compress(msgspec.json.encode(index_faces(tables, limit)), 5)) > INDEX_BYTES:
        limit //= 2
    return index


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fontmill.report"),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(Scale=Scale, popular=POPULAR, method=describe_method, ranked=ranked, held_out=HELD_OUT)
    environment.filters.update(
        without_paths=without_paths,
        number=lambda value, form=",": format(value, form).replace("-", "−"),
        words=lambda name: name.replace("_", " "),
    )
    return environment.get_template("page.html")


def _asset(name: str) -> bytes:
    return files("fontmill.report").joinpath("assets", name).read_bytes()


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
