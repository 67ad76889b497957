import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mustalah.tags.sparse import Sparse

squares = arrays(np.float32, (4, 4), elements=st.sampled_from([0, 0, 0, -1, 1, 2, 3]))


def sparse(matrix):
    rows, columns = matrix.nonzero()
    return Sparse.of_cells(rows, columns, matrix[rows, columns], *matrix.shape)


def dense(table):
    matrix = np.zeros((table.height, table.width))
    matrix[table.rows, table.columns] = table.values
    return matrix


@given(squares, squares, squares)
def test_products_and_sums_agree_with_dense_ones(one, other, wanted):
    assert (dense(sparse(one).times(sparse(other))) == one @ other).all()
    assert (dense(Sparse.join_rows(sparse(one), sparse(other)).merged()) == one + other).all()
    assert (sparse(one).row_sums() == one.sum(axis=1)).all()
    assert (sparse(one).at(sparse(wanted)) == one[wanted != 0]).all()
    assert (sparse(one).dots(sparse(wanted), sparse(other)) == (one @ other.T)[wanted != 0]).all()


@given(squares, st.integers(1, 5))
def test_the_best_cells_are_the_largest_positive_ones(matrix, count):
    best = sparse(matrix).best(count)
    assert best.values.tolist() == [value for row in matrix for value in sorted(row[row > 0], reverse=True)[:count]]
    assert (matrix[best.rows, best.columns] == best.values).all()


@pytest.mark.parametrize(
    "damage", [{"t.columns": [0, 2]}, {"t.columns": [-1, 0]}, {"t.bounds": [0, 3, 2]}, {"t.values": [1]}]
)
def test_a_table_that_points_outside_itself_is_refused(damage):
    stored = sparse(np.eye(2)).to_arrays("t") | {name: np.array(values) for name, values in damage.items()}
    with pytest.raises(ValueError, match="doesn't fit"):
        Sparse.from_arrays(stored, "t", 2, 2)
