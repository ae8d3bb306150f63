import csv

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontmill.errors import FontmillError
from fontmill.user_tables import find_table, flags, numbers, read_table, spellings, whole_numbers

CLEAN = {"reader_id": ["a", "b, c"], "age": ["30", "41"]}


@pytest.fixture
def read(tmp_path):
    def saved(content, *arguments, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, *arguments, **options)

    return saved


@pytest.mark.parametrize(
    "content",
    [
        'reader_id,age\na,30\n"b, c",41\n',
        "\ufeffReader ID;AGE\r\na;30\r\nb, c;41",
        "age\tnote\treader-id\n30\t\ta\n\n\t\t\n41\tx\tb, c\n",
        'Our readers, by age\n\nreader_id, age,\n a , 30 ,\n"b, c", 41,\n',
        "sep=;\nreader_id;age\na;30\nreader_id;age\nb, c;41\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert read(content, ["reader_id", "age"], ["absent"]).to_pydict() == CLEAN


def test_parquet_gives_strings_too(tmp_path):
    pq.write_table(pa.table({"Age": [30, None], "tags": [[1], [2]]}), tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet", ["age"]).to_pydict() == {"age": ["30", ""]}


@pytest.mark.parametrize("header", ["", "Text\n"])
def test_a_list_needs_no_header_and_keeps_its_commas(read, header):
    table = read(f'{header}Hello,world\nSale\n"One, two"\n', ["text"])
    assert table["text"].to_pylist() == ["Hello,world", "Sale", "One, two"]


def test_one_of_the_optional_columns_is_enough(read):
    assert read("id;Age\n1;30\n", [], ["text", "age"]).to_pydict() == {"age": ["30"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("reader_id,years\na,30\n", "no column 'age'. Its columns are: reader_id, years"),
        ("reader_id,age\na,30\nb, c,41\n", "line 3: 3 cells"),
        ('reader_id,age\n"a,30\nb,41\n', "line 2: a quote is opened"),
        ("reader_id,age,Age\na,1,2\n", "two columns named 'age'"),
        ("\n\n", "is empty"),
        ("reader_id,age\né,1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(FontmillError, match=cause):
        read(content, ["reader_id", "age"])


def test_a_table_with_other_columns_is_not_taken_for_a_list(read):
    with pytest.raises(FontmillError, match="no column 'text'"):
        read("id,headline\n1,Sale\n", ["text"])


@given(st.lists(st.text('ab,;"\n|é ', min_size=1).map(str.strip).filter(bool), min_size=1), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_comes_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert read_table(path, ["text"])["text"].to_pylist() == texts


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,045", "3,251"], [0.045, 3.251]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "−2"], [1234.5, -2]),
        (["1 234", "50%", "n/a"], [1234, 0.5, np.nan]),
    ],
)
def test_numbers_as_they_are_typed(read, cells, expected):
    table = read("\n".join(f"x;{cell}" for cell in ["v", *cells]), ["v"])
    np.testing.assert_array_equal(numbers(table, "v", blanks=True), expected)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1,234"], "decimals or thousands"),
        (["1,5", "2.5"], "row 2.*another decimal mark"),
        (["inf"], "not a number"),
        (["-1"], "not between"),
    ],
)
def test_doubtful_numbers_are_refused(read, cells, cause):
    with pytest.raises(FontmillError, match=cause):
        numbers(read("\n".join(f"x;{cell}" for cell in ["v", *cells]), ["v"]), "v", between=(0, 9999))


def test_flags(read):
    np.testing.assert_array_equal(flags(read("v,x\nYes,1\nFALSE,1\n,1", ["v"]), "v"), [1, 0, np.nan])
    with pytest.raises(FontmillError, match="'maybe' is not yes or no"):
        flags(read("v\nmaybe", ["v"]), "v")


def test_the_commonest_spelling_stands_for_the_others():
    assert spellings(["open_sans", "Open Sans", "Open Sans"])["open_sans"] == "Open Sans"


def test_a_table_is_found_by_its_name_unless_there_are_two(tmp_path):
    (tmp_path / "Readers.CSV").touch()
    assert find_table(tmp_path, "readers") == tmp_path / "Readers.CSV"
    (tmp_path / "readers.parquet").touch()
    with pytest.raises(FontmillError, match="Keep one"):
        find_table(tmp_path, "readers")


@pytest.mark.parametrize(
    ("cells", "counts"), [("3\n1.200", [3, 1200]), ("3\n1,000", [3, 1000]), ("3.000\n1.000", [3, 1])]
)
def test_whole_numbers_with_a_mark_for_thousands(tmp_path, cells, counts):
    (tmp_path / "counts.csv").write_text(f"count\n{cells}")
    table = read_table(tmp_path / "counts.csv", ["count"])
    assert whole_numbers(table, "count", least=1).tolist() == counts
