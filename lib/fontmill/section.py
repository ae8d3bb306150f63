"""The base of every group of settings."""

import msgspec


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One table of fontmill.toml.

    Declare a field as ``Annotated[int, Meta(ge=1, description="…")] = 3``. Its validation, environment
    variable, DAG param and row in the manual all derive from that.
    """
