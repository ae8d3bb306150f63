"""A whole `fontmill run --until corpus`, beside a bare Spark job on the same PDFs.

    python -m benchmarks.rebuild FOLDER [one] [all] [images]

`one` takes turns on a single PDF. `all` builds the corpus, and then rebuilds it with nothing new and with 1% new.
`images` runs the bare job with PyMuPDF's default flags, which also extract images.
Each run is a command of its own, as it is on a schedule, so none gains from another's warm JVM.
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

TURNS = 5


def timed(module: str, *arguments: object) -> tuple[float, subprocess.CompletedProcess]:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", module, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started, done


def rebuild(lake: Path | str, source: Path) -> float:
    seconds, done = timed("fontmill_jobs", "run", source, "--until", "corpus", "--lake", lake)
    print(done.stderr, file=sys.stderr)
    return seconds


def bare_job(source: Path, *flags: str) -> tuple[float, float]:
    """Seconds in all, and without Spark's start."""
    seconds, done = timed("benchmarks.bare_job", source, f"{source}-pairs", *flags)
    return seconds, float(done.stdout.splitlines()[-1])


def link(paths: list[Path], corpus: Path, source: Path) -> Path:
    """Without colons, since Hadoop can't read a file that has one in its name."""
    for path in paths:
        target = source / str(path.relative_to(corpus)).replace(":", "-")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.symlink_to(path)
    return source


def one(paths: list[Path], corpus: Path, scratch: Path) -> None:
    source = link(paths[len(paths) // 2 :][:1], corpus, scratch / "one")
    turns = [(rebuild(mkdtemp(dir=scratch), source), bare_job(source)[0]) for _ in range(TURNS)]
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    ratios = ", ".join(f"{a / b:.2f}" for a, b in turns)
    print(f"One PDF: fontmill {ours:.1f} s, the bare job {theirs:.1f} s, {ours / theirs:.2f}× (turns: {ratios})")


def whole(paths: list[Path], corpus: Path, scratch: Path) -> None:
    late, lake = paths[50::100], scratch / "lake"
    source = link(sorted({*paths} - {*late}), corpus, scratch / "all")
    print("The bare job: {:.1f} s, and {:.1f} s without Spark's start".format(*bare_job(source)), flush=True)
    times = {"first": rebuild(lake, source), "nothing new": rebuild(lake, source)}
    times["1% new"] = rebuild(lake, link(late, corpus, source))
    for name, seconds in times.items():
        print(f"fontmill, {name}: {seconds:.1f} s, {seconds / times['first']:.1%} of the first")


def images(paths: list[Path], corpus: Path, scratch: Path) -> None:
    seconds = bare_job(link(paths, corpus, scratch / "images"), "--with-images")
    print("The bare job with images: {:.1f} s, and {:.1f} s without Spark's start".format(*seconds))


if __name__ == "__main__":
    parts = {"one": one, "all": whole, "images": images}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("parts", nargs="+", choices=parts)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        for part in args.parts:
            parts[part](sorted(args.folder.rglob("*.pdf")), args.folder, Path(folder))
