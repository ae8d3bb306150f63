"""Builds a wheel of fontmill's library that requires only what a bundle needs to answer.

It bears fontmill's own name, so pip never installs it over the files of a whole fontmill, but in its place.
"""

import hashlib
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import fontmill
import fontmill_schemas

WHEEL_PATTERN = "fontmill-*+serving-py3-none-any.whl"
CORE_LIBRARIES = ("msgspec", "numpy", "pyarrow", "safetensors", "scipy")
TEXT_LIBRARIES = ("huggingface-hub", "onnxruntime", "tokenizers")
_PIPELINE_FOLDERS = {"audit", "crawl", "pdf", "report", "sample", "sources", "study", "shipped", "__pycache__"}


def write_wheel(folder: Path, with_text: bool) -> Path:
    libraries = CORE_LIBRARIES + TEXT_LIBRARIES * with_text
    version = metadata.version("fontmill").partition("+")[0]
    requirements = [line for line in metadata.requires("fontmill") or [] if re.split(r"[^\w.-]", line)[0] in libraries]
    fields = ["Metadata-Version: 2.1", "Name: fontmill", f"Version: {version}+serving", "Requires-Python: >=3.14"]
    fields += ["Summary: Answers from a fontmill bundle.", *(f"Requires-Dist: {line}" for line in requirements)]
    info = f"fontmill-{version}+serving.dist-info"
    files = dict(_library_files())
    files[f"{info}/METADATA"] = "\n".join([*fields, ""]).encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: fontmill\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()

    path = folder / WHEEL_PATTERN.replace("*", version)
    with ZipFile(path, "w", ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return path


def _library_files() -> Iterator[tuple[str, bytes]]:
    for package in (fontmill, fontmill_schemas):
        root = Path(package.__path__[0])
        for path in sorted(root.rglob("*")):
            if path.is_file() and _PIPELINE_FOLDERS.isdisjoint(path.relative_to(root).parts):
                yield path.relative_to(root.parent).as_posix(), path.read_bytes()


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
