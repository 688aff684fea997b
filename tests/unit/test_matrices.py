import numpy as np
import pytest

from kviz.data.matrices import checked_matrix
from kviz.errors import InputError, TooLargeError
from kviz.limits import MAX_MEDOID_POINTS

SQUARE = [[0, 1, 8], [1, 0, 6], [8, 6, 0]]


@pytest.mark.parametrize("rows", [SQUARE, [[0], [1, 0], [8, 6, 0]], [[0, 1, 8], [0, 6], [0]]])
def test_squares_and_triangles_give_the_same_matrix(rows):
    matrix, notes = checked_matrix(rows, None)
    assert matrix.tolist() == SQUARE
    assert notes == []


def test_an_uneven_pair_is_averaged_and_named_without_changing_the_input():
    given = np.array([[0, 1, 8], [1, 0, 6], [8, 7, 0]], float)
    matrix, [note] = checked_matrix(given, ["a", "b", "c"])
    assert matrix[1, 2] == matrix[2, 1] == 6.5
    assert "b–c is 6 one way and 7 the other" in str(note)
    assert given[1, 2] == 6


def test_rounding_noise_is_evened_out_silently():
    matrix, notes = checked_matrix([[1e-17, 0.3], [0.1 + 0.2, 0]], None)
    assert matrix[0, 0] == 0
    assert matrix[0, 1] == matrix[1, 0]
    assert notes == []


@pytest.mark.parametrize(
    ("rows", "names", "words"),
    [
        ([], None, "rows of numbers"),
        ([1, 2], None, "rows of numbers"),
        ([[0, "far"], [1, 0]], None, "rows of numbers"),
        ([[0, 10**400], [1, 0]], None, "rows of numbers"),
        ([[0, 1, 2], [1, 0], [2, 3, 0]], None, "row 2 needs 3 numbers, but it has 2"),
        ([[0, np.nan], [1, 0]], ["a", "b"], "a–b is missing"),
        ([[0], [1e101, 0]], None, "beyond the limit"),
        ([[0], [-1, 0]], None, "negative"),
        ([[1, 0.9], [0.9, 1]], None, "similarities"),
        (SQUARE, ["a"], "one name for each row"),
    ],
)
def test_refusals_name_the_cause(rows, names, words):
    with pytest.raises(InputError, match=words) as refusal:
        checked_matrix(rows, names)
    assert refusal.value.field == "matrix"


def test_size_is_checked_before_shape():
    with pytest.raises(TooLargeError):
        checked_matrix([[0]] * (MAX_MEDOID_POINTS + 1), None)
