"""Properties of the code that reads what students and staff hand us."""

import io
import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import course_data
from autograder import wire
from autograder.kit import Answer, Failure
from autograder.sandbox.guest.results import plain_result

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
numeric = arrays(
    st.sampled_from([float, np.float32, int, np.uint8, bool]),
    array_shapes(min_dims=0, min_side=0, max_side=4),
)
values = st.recursive(
    scalars | numeric,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner, max_size=3)
    ),
    max_leaves=10,
)


def through_the_sandbox(value):
    return Answer(wire.loads(wire.dumps(plain_result(value, (), 2**20))), "it")


@given(values)
def test_the_wire_format_keeps_values(value):
    np.testing.assert_equal(wire.loads(wire.dumps(value)), value)


tags = st.sampled_from(["array", "tuple", "dict", "sparse", "provided", "opaque"])
forgeries = st.recursive(
    scalars | st.sampled_from(["<f8", "|O", 10**12, -1]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(tags, inner, max_size=2),
)


def is_plain(value):
    if isinstance(value, dict):
        return all(map(is_plain, [*value, *value.values()]))
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "bif"
    return value is None or isinstance(value, int | float | str | wire.Opaque)


def test_a_forged_reply_is_read_as_plain_data_or_not_at_all():
    read = Counter()

    @given(forgeries, st.binary(max_size=32))
    @example({"array": ["<f8", [2], 0]}, bytes(16))
    @example({"provided": ["os", "system"]}, b"")
    @example({"raw": [0, 2]}, b"ab")
    def try_to_read(header, blob):
        try:
            value = wire.loads(json.dumps(header).encode() + b"\n" + blob)
        except ValueError:
            read["refused"] += 1
        else:
            read[type(value)] += 1
            assert is_plain(value)

    try_to_read()
    assert read["refused"] and read[np.ndarray] and read[list]


def test_any_result_is_read_as_finite_numbers_or_fails_the_check():
    readers = {
        "number": Answer.number,
        "vector": Answer.vector,
        "matrix": Answer.matrix,
        "indices": Answer.indices,
        "four columns": lambda answer: answer.matrix(columns=4),
    }
    read, failed = set(), set()

    @given(values)
    @example([1, 2, 3, 4])
    def try_to_read(value):
        answer = through_the_sandbox(value)
        for name, reader in readers.items():
            try:
                assert np.isfinite(reader(answer)).all()
                read.add(name)
            except Failure:
                failed.add(name)

    try_to_read()
    assert read == failed == set(readers)


@given(numeric, st.integers(2, 40))
@example(np.ones(200), 20)
@example(np.ones((0, 15268)), 2)
def test_an_array_that_occurs_many_times_comes_back_each_time(array, times):
    np.testing.assert_equal(through_the_sandbox([array] * times).value, [array] * times)


@given(arrays(float, st.integers(1, 6), elements=st.floats(-1e9, 1e9)))
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_every_form_of_a_vector_reads_the_same(vector):
    forms = (
        vector.tolist(),
        tuple(vector),
        vector[:, None],
        np.matrix(vector),
        list(vector[:, None]),
        iter(vector),
    )
    for form in forms:
        assert through_the_sandbox(form).vector(len(vector)).tolist() == vector.tolist()


@given(
    arrays(float, st.tuples(st.integers(1, 5), st.just(2)), elements=st.floats(-1e4, 1e4)),
    st.sampled_from([(",", "."), (", ", "."), (" ", "."), ("\t", "."), (";", ","), ("\t", ",")]),
    st.sampled_from(["", "\ufeff", "x1,x2\n", "Test points, 2016\n\nx1;x2\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n", "\n,,\n"]),
)
def test_a_table_reads_the_same_however_it_was_saved(table, marks, heading, ending):
    separator, point = marks
    rows = (separator.join(str(x).replace(".", point) for x in row) for row in table.tolist())
    assert (
        course_data.read_test(io.BytesIO((heading + ending.join(rows)).encode())).tolist()
        == table.tolist()
    )
