import csv
import io
import json

from hypothesis import given
from hypothesis import strategies as st

from fontmill_jobs.cli.output import FORMATS, print_rows


def printed(value, format):
    out = io.StringIO()
    print_rows(["text", "n"], [[value, -1]], format, out)
    return out.getvalue()


@given(st.text() | st.text("\x1b\x9b\r\n\u202e[31m"), st.sampled_from(FORMATS))
def test_no_control_code_reaches_the_terminal(text, format):
    assert not set(printed(text, format)) & set("\x1b\x9b\r\x07\x08\u202e")


@given(st.text('=+-@\t \r,"a1'))
def test_no_text_is_a_formula_and_numbers_stay_numbers(text):
    _, (cell, number) = csv.reader(io.StringIO(printed(text, "csv")))
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert number == "-1"


@given(st.text())
def test_json_keeps_text_exactly(text):
    assert json.loads(printed(text, "json")) == [{"text": text, "n": -1}]
