"""What a rebuild costs when little has changed: `python -m benchmarks.rebuild FOLDER`.

Each rebuild is a command of its own, as it is on a schedule, so none gains from another's warm JVM.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def rebuild(lake, *sources):
    """Seconds without Spark's start, and that start."""
    command = [sys.executable, "-m", "fontmill_jobs", "run", *sources, "--until", "corpus", "--lake", lake]
    started = time.perf_counter()
    progress = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    seconds = time.perf_counter() - started
    print(progress, file=sys.stderr)
    spark = float(re.findall(r"Starting Spark +([\d.]+) s", progress)[-1])
    return seconds - spark, spark


def main(corpus):
    files = sorted(path for path in corpus.resolve().rglob("*") if path.name.endswith((".pdf", ".pdf.gz")))
    with tempfile.TemporaryDirectory() as folder:
        lake, source = Path(folder, "lake"), Path(folder, "source")
        source.mkdir()

        def link(is_late):
            for number, path in enumerate(files):
                if (number % 100 == 50) == is_late:
                    (source / f"{number}-{path.name}").symlink_to(path)

        link(is_late=False)
        times = {"first": rebuild(lake, source), "nothing new": rebuild(lake)}
        link(is_late=True)
        times["1% new"] = rebuild(lake)
    for name, (seconds, spark) in times.items():
        print(f"{name:12} {seconds:6.1f} s  {seconds / times['first'][0]:6.1%}   Spark's start {spark:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
