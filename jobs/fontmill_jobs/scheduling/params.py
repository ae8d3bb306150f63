"""A run's params: declared from the settings, and handed on through asset events to the runs that follow."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any

import msgspec
from airflow.sdk import Param

from fontmill.errors import FontmillError, unknown
from fontmill_jobs.settings import Setting, Settings, declared, load_settings

SOURCES = {
    "sources": "Sources to add to the lake, one a line: folders, archives, s3:// prefixes, URLs or lists of URLs.",
    "fonts": "Folders of font files to add to the lake, one a line.",
    "exclude": "Files that list URLs, paths or digests to keep out, one a line.",
}
FLAGS = {
    "accept_change": "Publish although tables shrink or scores fall, here and in the DAGs that follow.",
    "retry_failed": "Parse again what timed out or crashed.",
}
DEPLOYMENT = ("lake", "spark", "airflow")
"""Not for a run to change: Spark's properties can start any program, and events name no lake."""


def declare(names: Iterable[str], settings: Settings) -> dict[str, Param]:
    """Each name is a kind of source, a flag, or a section that stands for all its settings."""
    params = {}
    for name in names:
        if name in SOURCES:
            params[name] = Param([], SOURCES[name], type=["array", "null"], items={"type": "string"})
        elif name in FLAGS:
            params[name] = Param(False, FLAGS[name], type="boolean")
        else:
            section = (setting for setting in declared() if setting.name.startswith(f"{name}."))
            params |= {setting.name: _param(setting, settings) for setting in section}
    return params


def _param(setting: Setting, settings: Settings) -> Param:
    schema: dict[str, Any] = {"type": "string"} | setting.json_schema  # a choice of words comes with no type
    if options := schema.pop("anyOf", None):  # the form needs a plain list of types
        schema |= options[0] | {"type": [option.get("type", "string") for option in options]}
    elif schema["type"] == "array":  # the form sends an empty field as null
        schema["type"] = ["array", "null"]
    return Param(_value(setting, settings), section=setting.name.partition(".")[0], **schema)


def _value(setting: Setting, settings: Settings) -> Any:
    return msgspec.json.decode(msgspec.json.encode(attrgetter(setting.name)(settings)))


def choices(params: Mapping[str, Any], inherited: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """What a run does differently from the settings: its params, over what the runs before it handed on."""
    settings = load_settings()
    usual: dict[str, Any] = {name: [] for name in SOURCES} | dict.fromkeys(FLAGS, False)
    usual |= {setting.name: _value(setting, settings) for setting in declared()}
    chosen = {name: value for earlier in inherited for name, value in earlier.items()}
    for name, value in params.items():
        if isinstance(usual.get(name), list):
            value = value or []
        if name not in usual or value != usual[name]:
            chosen[name] = value
    for name in chosen:
        if name not in usual:
            raise unknown("param", name, usual)
        if name.partition(".")[0] in DEPLOYMENT:
            raise FontmillError(f"A run can't change {name}. Set it in fontmill.toml or a FONTMILL_* variable.")
    return chosen


def handed_on(chosen: Mapping[str, Any]) -> dict[str, Any]:
    """Sources are left out: the lake has them by now, and a presigned URL must not show in an event."""
    return {name: value for name, value in chosen.items() if name not in SOURCES}
