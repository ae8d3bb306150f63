"""Great Expectations judges the measured figures and writes Data Docs."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

import great_expectations as gx
import pandas as pd
from great_expectations.data_context import EphemeralDataContext
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.expectations import ExpectColumnMaxToBeBetween
from great_expectations.expectations.metadata_types import FailureSeverity

from fontmill.lake.manifest import Check

SEVERITIES = {"fail": FailureSeverity.CRITICAL, "warn": FailureSeverity.WARNING}

# Data Docs load scripts and a logo from other hosts, which would tell them who opens the page and when.
REMOTE = re.compile(r'<script[^>]+src="https?://[^>]*>\s*</script>|<(?:link|img)[^>]+"https?://[^>]*>')
OFFLINE_HEAD = """<head>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body{font:15px/1.5 system-ui,sans-serif;margin:2em auto;max-width:64em}
table{border-collapse:collapse}td,th{border-bottom:1px solid #ccc;padding:.3em 1em;text-align:left}
.text-danger::before{content:"✘";color:#b00}.text-success::before{content:"✔";color:#070}
nav,footer,.modal,.ge-navigation-sidebar-container,.col-lg-2{display:none}</style>"""


def judge(checks: list[Check], run_name: str) -> dict[str, bytes]:
    """Sets `passed` on each check, and returns the pages of Data Docs by path. A table is a suite."""
    by_table = defaultdict(list)
    for check in checks:
        by_table[check.table].append(check)
    context = EphemeralDataContext(
        DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            analytics_enabled=False,
            progress_bars=ProgressBarsConfig(globally=False),
        )
    )
    gx.data_context.data_context.context_factory.set_context(context)
    source = context.data_sources.add_pandas("figures")
    for table, its_checks in by_table.items():
        expectations = [_expectation(check) for check in its_checks]
        validation = gx.ValidationDefinition(
            name=table,
            data=source.add_dataframe_asset(table).add_batch_definition_whole_dataframe(table),
            suite=context.suites.add(gx.ExpectationSuite(table, expectations=expectations)),
        )
        figures = pd.DataFrame([{check.expectation: check.observed for check in its_checks}])
        outcome = context.validation_definitions.add(validation).run(
            batch_parameters={"dataframe": figures}, run_id=gx.RunIdentifier(run_name)
        )
        passed = {r.expectation_config.kwargs["column"]: r.success for r in outcome.results}  # type: ignore[union-attr]
        for check in its_checks:
            check.passed = bool(passed[check.expectation])
    return _data_docs(context)


def _expectation(check: Check) -> ExpectColumnMaxToBeBetween:
    return ExpectColumnMaxToBeBetween(
        column=check.expectation,
        min_value=check.low,
        max_value=check.high,
        severity=SEVERITIES[check.severity],
        description=f"Expect that {check.expectation} ({check.bounds}; otherwise {check.severity}).",
    )


def _data_docs(context: EphemeralDataContext) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(prefix="fontmill-docs-") as folder:
        context.add_data_docs_site(
            "gate",
            {  # type: ignore[typeddict-unknown-key]
                "class_name": "SiteBuilder",
                "show_how_to_buttons": False,
                "store_backend": {"class_name": "TupleFilesystemStoreBackend", "base_directory": folder},
                "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
                "site_section_builders": {"expectations": "None", "profiling": "None"},
            },
        )
        context.build_data_docs()
        pages = {page.relative_to(folder).as_posix(): page.read_text() for page in Path(folder).rglob("*.html")}
    return {path: REMOTE.sub("", html).replace("<head>", OFFLINE_HEAD).encode() for path, html in pages.items()}
