"""All the settings. They come from fontmill.toml, then FONTMILL_* variables, then flags or DAG params."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from fontmill.encoder.settings import EncoderSettings, FeatureSettings
from fontmill.errors import FontmillError, unknown
from fontmill.pairing.settings import PairingSettings
from fontmill.pdf.settings import DetectSettings
from fontmill.readability.settings import ReadabilitySettings
from fontmill.section import Section
from fontmill.sources.settings import CrawlSettings
from fontmill.text.settings import TextSettings

FILE_VARIABLE = "FONTMILL_CONFIG"


class ParseSettings(Section, frozen=True):
    max_file_mb: Annotated[int, Meta(ge=1, description="A larger file is `too_large`, and is not read.")] = 1024
    deadline_seconds: Annotated[float, Meta(gt=0, description="A document that takes longer is `timed_out`.")] = 180.0
    max_memory_mb: Annotated[
        int, Meta(ge=100, description="A document whose parser takes more memory is `crashed`.")
    ] = 4096
    sample_documents: Annotated[int, Meta(ge=10, description="PDFs in the generated sample.")] = 300


class GateSettings(Section, frozen=True):
    max_failed_share: Annotated[
        float, Meta(ge=0, le=1, description="Share of files that may be unreadable or fail to parse.")
    ] = 0.25
    max_shrink: Annotated[
        float, Meta(ge=0, le=1, description="Share of its rows that a table may lose between versions.")
    ] = 0.3
    memory_limit: Annotated[
        str, Meta(pattern=r"^\d+ ?[MG]B$", description="Past this, the gate's queries spill to disk.")
    ] = "700MB"


class SparkSettings(Section, frozen=True):
    master: Annotated[str, Meta(description="Spark's master URL.")] = "local[*]"
    connection: Annotated[
        str | None, Meta(description="An Airflow connection to submit tasks through, in place of `master`.")
    ] = None
    driver_memory: Annotated[
        str, Meta(pattern=r"^\d+[mg]$", description="Heap of the driver, which in local mode does all the work.")
    ] = "2g"
    conf: Annotated[
        tuple[Annotated[str, Meta(pattern="^[^=]+=")], ...],
        Meta(description="More Spark properties, each `name=value`. A rebuild sets its own shuffle partitions."),
    ] = ()

    @property
    def properties(self) -> dict[str, str]:
        return dict(pair.split("=", 1) for pair in self.conf)


class AirflowSettings(Section, frozen=True):
    schedule: Annotated[str, Meta(description="When `rebuild_corpus` runs: cron, or a preset.")] = "@weekly"
    gpu_queue: Annotated[str, Meta(description="Queue of the tasks that can use a GPU.")] = "default"
    gpu_pool: Annotated[str, Meta(description="Pool of the tasks that can use a GPU.")] = "default_pool"
    retries: Annotated[int, Meta(ge=0, description="Retries of a task. A failed gate is not retried.")] = 2


class Settings(Section, frozen=True):
    lake: Annotated[str, Meta(min_length=1, description="A folder or `s3://bucket/prefix`.")] = "lake"
    crawl: CrawlSettings = CrawlSettings()
    parse: ParseSettings = ParseSettings()
    detect: DetectSettings = DetectSettings()
    gate: GateSettings = GateSettings()
    features: FeatureSettings = FeatureSettings()
    encoder: EncoderSettings = EncoderSettings()
    pairing: PairingSettings = PairingSettings()
    text: TextSettings = TextSettings()
    readability: ReadabilitySettings = ReadabilitySettings()
    spark: SparkSettings = SparkSettings()
    airflow: AirflowSettings = AirflowSettings()


class Setting(NamedTuple):
    name: str
    """Dotted, like `gate.max_shrink`."""
    type: Any
    default: Any

    @property
    def variable(self) -> str:
        return "FONTMILL_" + self.name.upper().replace(".", "_")

    @property
    def json_schema(self) -> dict[str, Any]:
        return msgspec.json.schema(self.type)


def declared(section: type[Section] = Settings, prefix: str = "") -> Iterator[Setting]:
    for field in msgspec.structs.fields(section):
        if isinstance(field.default, Section):
            yield from declared(field.type, f"{field.name}.")
        else:
            yield Setting(prefix + field.name, field.type, field.default)


def load_settings(overrides: Mapping[str, Any] | None = None) -> Settings:
    """`overrides` has dotted names, and values that are typed or as a user would type them."""
    known = {setting.name: setting for setting in declared()}
    values: dict[str, Any] = {}
    for origin, name, value in (*_from_file(), *_from_variables(known), *_given(overrides or {})):
        setting = known.get(name.strip().lower().replace("-", "_"))
        if setting is None:
            raise FontmillError(f"{origin}{unknown('setting', name, known)}")
        section, _, field = setting.name.rpartition(".")
        (values.setdefault(section, {}) if section else values)[field] = _convert(setting, value, origin)
    try:
        return msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        raise FontmillError(f"The settings do not fit together: {error}") from error


def as_variables(settings: Settings) -> dict[str, str]:
    """The environment in which another process loads these same settings."""
    values = {setting.variable: attrgetter(setting.name)(settings) for setting in declared()}
    return {
        variable: value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for variable, value in values.items()
        if value is not None
    }


def _given(values: Mapping[str, Any], origin: str = "", prefix: str = "") -> Iterator[tuple[str, str, Any]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _given(value, origin, f"{prefix}{name}.")
        else:
            yield origin, prefix + name, value


def _from_file() -> Iterator[tuple[str, str, Any]]:
    path = Path(os.environ.get(FILE_VARIABLE) or "fontmill.toml")
    if os.environ.get(FILE_VARIABLE) or path.exists():
        try:
            yield from _given(tomllib.loads(path.read_text("utf-8-sig")), f"{path}: ")
        except (OSError, ValueError) as error:
            raise FontmillError(f"{path} can't be read as TOML in UTF-8: {error}") from error


def _from_variables(known: Mapping[str, Setting]) -> Iterator[tuple[str, str, Any]]:
    names = {setting.variable: name for name, setting in known.items()}
    for variable, value in os.environ.items():
        if variable.startswith("FONTMILL_") and variable != FILE_VARIABLE and value:
            name = names.get(variable.replace("__", "_"))
            if name is None:
                raise unknown("setting for the variable", variable, [*names, FILE_VARIABLE])
            yield f"{variable}: ", name, value


def _convert(setting: Setting, value: Any, origin: str) -> Any:
    try:
        if isinstance(value, str) and isinstance(setting.default, tuple):
            is_json = value.startswith("[")
            value = msgspec.json.decode(value) if is_json else [*filter(None, map(str.strip, value.split(",")))]
        return msgspec.convert(value, setting.type, strict=False)
    except msgspec.DecodeError as error:
        choices = setting.json_schema.get("enum")
        hint = f" It is one of {', '.join(map(str, choices))}." if choices else ""
        raise FontmillError(f"{origin}{setting.name} can't be {value!r}: {error}.{hint}") from error
