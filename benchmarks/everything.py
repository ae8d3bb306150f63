"""Times each command, DAG and Python call, on a small and a large input.

    python -m benchmarks.everything PDFS FONTS VOTED_TEXTS READING_STUDY NEW_FONT

The large input is all of the folders PDFS and FONTS, and the small one every 20th file of each. Each row is a
process of its own, so it includes start-up and imports.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from fontmill.api import open_lake

COMMANDS = (
    "--help",
    "run {pdfs} --fonts {fonts} --until corpus",
    "run --until features",
    "train pairing",
    "train text --data {texts}",
    "train readability --data {study}",
    "run",
    "run --airflow",
    "train pairing --set pairing.seed=1 --accept-change",
    "suggest --header {header}",
    "suggest --header {header} --specimen pairs.png",
    "suggest --header {font_file}",
    "suggest --text 'Summer sale'",
    "suggest --age 60",
    "suggest --text 'Summer sale' --age 60",
    "similar {header}",
    "similar {header} --same-widths",
    "export exported",
    "run --dry-run",
    "catalog --dialect athena",
    "status --format json",
    "sql 'SELECT count(*) FROM header_body_pairs'",
    "sql 'FROM header_body_pairs' --output pairs.csv",
    "sql --tables",
    "path fonts",
    "status",
    "sources",
    "report",
    "audit",
    "compare pairing",
    "promote pairing",
    "prune --keep 1",
)
CALLS = (
    "lake.table('header_body_pairs')",
    "lake.pandas('header_body_pairs')",
    "lake.sql('FROM pair_counts')",
    "lake.pairing().suggest({header!r})",
    "lake.text().voted(['Summer sale'])",
    "lake.readability()",
    "lake.similar({header!r})",
    "open_bundle('exported').pairing().suggest({header!r})",
)
DAGS = """
import sys, time
from fontmill_jobs.corpus.sources import add_sources
from fontmill_jobs.run import Run
from fontmill_jobs.scheduling.embedded import run_dags
from fontmill_jobs.settings import load_settings
from fontmill_jobs.pipeline import jobs_until
run = Run(load_settings({{"lake": "scheduled", "text.data": {texts!r}, "readability.data": {study!r}}}))
add_sources(run.lake, [{pdfs!r}], [{fonts!r}])
for job in jobs_until():
    started = time.perf_counter()
    [outcome] = run_dags(run, [job])
    if outcome.state != "published":
        sys.exit(f"{{job.name}}: {{outcome.state}}. {{outcome.reason}}")
    print("\\nDAG", job.name, time.perf_counter() - started)
"""


def timed(folder: Path, *arguments: str) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{shlex.join(arguments)} failed:\n{done.stderr}")
    return time.perf_counter() - started, done.stdout


def measure(folder: Path, args: argparse.Namespace, every: int):
    names = {name: str(getattr(args, name).resolve()) for name in ("texts", "study")}
    for name, pattern in (("pdfs", "*.pdf"), ("fonts", "*.[ot]tf")):
        (folder / name).mkdir()
        files = sorted(path for path in getattr(args, name).resolve().rglob(pattern) if path.exists())
        for number, path in enumerate(files[::every]):
            (folder / name / f"{number}-{path.name}").symlink_to(path)
        names[name] = str(folder / name)
    names["font_file"] = str(args.new_font.resolve())
    for command in COMMANDS:
        if "{header}" in command:
            commonest = open_lake(folder / "lake").sql("SELECT mode(header_font) FROM pair_counts")
            names["header"] = commonest[0][0].as_py()
        arguments = [word.format(**names) for word in shlex.split(command)]
        yield f"fontmill {command}", timed(folder, "-m", "fontmill_jobs", *arguments)[0]
    for call in CALLS:
        script = f"from fontmill.api import open_bundle, open_lake; lake = open_lake(); {call.format(**names)}"
        yield call, timed(folder, "-c", script)[0]
    for line in timed(folder, "-c", DAGS.format(**names))[1].splitlines():
        if line.startswith("DAG "):
            name, _, seconds = line.rpartition(" ")
            yield name, float(seconds)
    print(open_lake(folder / "lake").versions["corpus"].manifest.rows, file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pdfs", "fonts", "texts", "study"):
        parser.add_argument(name, type=Path)
    parser.add_argument("new_font", type=Path, help="a font file that is not in FONTS")
    parser.add_argument("--every", type=int, nargs="+", default=[20, 1])
    args, table = parser.parse_args(), defaultdict(list)
    for every in args.every:
        with tempfile.TemporaryDirectory() as scratch:
            for name, seconds in measure(Path(scratch), args, every):
                print(f"{seconds:7.2f} s  {name}", file=sys.stderr, flush=True)
                table[name].append(f"{seconds:.1f}")
    for name, cells in table.items():
        print(f"| `{name}` |", " | ".join(cells), "|")
