"""Damaged data files are refused with a message that says where, or what to do."""

import io
import re

import pytest

from course_data import read_news, read_sets, read_test, read_train

TEST_ROWS = [["1.5", "2"], ["-3", "4"]]
TRAIN_ROWS = [["1.5", "2", "1"], ["-3", "4", "-1"]]
tables = pytest.mark.parametrize(
    ("read", "rows"),
    [(read_test, TEST_ROWS), (lambda file: read_train(file)[0], TRAIN_ROWS)],
    ids=["test.txt", "train.txt"],
)
separators = pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " "])

NOT_NUMBERS = (
    "nan NaN -nan(ind) inf -Inf Infinity 1e999 1.#INF NA N/A n.a. <NA> NULL None missing ? - . "
    "#N/A #n/a #NV #DIV/0! #VALUE! #NAME? #¡VALOR! 1.2.3 0.5x"
).split()
HEADINGS = [
    "x1,x2",
    "x1 x2 y",
    '"x1";"x2";"y"',
    "x 1,x 2,label",
    "Test points, 2016",
    "CMU 10-701: HW2, problem 3.3",
    "Information on NaN handling",
    "2016-10-04",
    "x1 x2\n--- ---",
    "# 1, 2",
    "#1,2",
    "## Homework 2",
    "#TEST DATA",
]


def file_of(rows, separator=",", heading=""):
    return io.BytesIO((heading + "\n".join(separator.join(row) for row in rows)).encode())


def damaged_rows(row):
    for cell in NOT_NUMBERS:
        yield [cell] * len(row)
    for cell in [*NOT_NUMBERS, "", "failed", "O.5"]:
        for column in range(len(row)):
            yield [*row[:column], cell, *row[column + 1 :]]


@tables
@separators
@pytest.mark.parametrize("heading", ["", "Points\n\nx1,x2\n"])
@pytest.mark.parametrize("position", [0, 1])
def test_a_damaged_row_is_named_wherever_it_is(read, rows, separator, heading, position):
    line = heading.count("\n") + position + 1
    for damaged in damaged_rows(rows[0]):
        shown = re.escape(repr(separator.join(damaged).strip()))
        with pytest.raises(ValueError, match=f"line {line} is {shown}"):
            read(file_of([*rows[:position], damaged, *rows[position:]], separator, heading))


@pytest.mark.parametrize("row", ["#####,0.5", "0.5,#####", '"0,5",', ',"0,5"', ";0,5", "nan,"])
def test_rows_that_a_spreadsheet_damaged_are_named(row):
    with pytest.raises(ValueError, match="line 1 is"):
        read_test(file_of(TEST_ROWS, heading=f"{row}\n"))


def test_a_damaged_row_is_named_when_no_whole_one_follows():
    with pytest.raises(ValueError, match="line 2 is 'nan,0.5'"):
        read_test(io.BytesIO(b"x1,x2\nnan,0.5\n"))


@tables
@separators
def test_titles_and_headers_pass(read, rows, separator):
    for heading in HEADINGS:
        assert read(file_of(rows, separator, f"{heading}\n")).tolist() == [[1.5, 2], [-3, 4]]


def test_a_header_in_another_encoding_passes():
    assert read_test(io.BytesIO("длина,ширина\n1,2\n".encode("cp1251"))).tolist() == [[1, 2]]


def test_a_title_is_refused_only_where_it_is_laid_out_as_a_row():
    assert len(read_test(file_of(TEST_ROWS, ",", "Homework 2\n"))) == 2
    with pytest.raises(ValueError, match="line 1 is 'Homework 2'.*start it with '# '"):
        read_test(file_of(TEST_ROWS, " ", "Homework 2\n"))
    assert len(read_test(file_of(TEST_ROWS, " ", "# Homework 2\n"))) == 2


def test_a_quoted_decimal_comma_may_stand_beside_a_whole_number():
    assert read_test(io.BytesIO(b'"1,5",2\n-3,"-4,25"\n')).tolist() == [[1.5, 2], [-3, -4.25]]


HDF5 = b"\x89HDF\r\n\x1a\n".ljust(512, b"\0")
MATLAB_HEADER = (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM").ljust(512, b"\0")


@pytest.mark.parametrize("read", [read_news, read_sets])
@pytest.mark.parametrize("content", [MATLAB_HEADER + HDF5, HDF5], ids=["MATLAB", "Octave"])
def test_an_hdf5_file_is_to_be_saved_again(read, content):
    with pytest.raises(ValueError, match=re.escape("save(..., '-v7')")):
        read(io.BytesIO(content))
