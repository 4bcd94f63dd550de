import datetime
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordsim import InputError, Lexicon
from wordsim._core import storage
from wordsim.tables import stored_column

FLOATS = st.floats(-1e6, 1e6)
DAYS = st.datetimes(datetime.datetime(1900, 1, 1), datetime.datetime(2100, 1, 1))
CELLS = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=3)
    | DAYS
    | st.dates()
    | st.decimals(0, 9),
    lambda cells: st.lists(cells, max_size=2) | st.tuples(cells) | st.dictionaries(st.just("$array"), cells),
    max_leaves=3,
)


def column_of(cells, dtype=None, change=lambda column: column):
    return st.lists(cells, min_size=3, max_size=3).map(lambda values: change(pd.Series(values, dtype=dtype)))


COLUMNS = st.one_of(
    *(column_of(st.integers(0, 100), dtype) for dtype in ("int8", "uint64", "complex128", "Sparse[int]")),
    *(
        column_of(st.none() | st.integers(0, 1), dtype)
        for dtype in ("Int16", "Float32", "boolean", "category")
    ),
    *(column_of(st.none() | st.text(max_size=3), dtype) for dtype in (None, "string", "category")),
    column_of(st.floats(width=32), "float32"),
    column_of(CELLS, object),
    column_of(st.none() | DAYS, "datetime64[ns]"),
    column_of(DAYS, change=lambda days: days.dt.tz_localize("UTC").dt.tz_convert("Europe/Amsterdam")),
    column_of(DAYS, change=lambda days: days.dt.to_period("M")),
    column_of(DAYS, change=lambda days: days - days[0]),
    column_of(DAYS, change=lambda days: pd.cut(days, pd.to_datetime(["1950", "2000", "2050"]))),
    column_of(FLOATS, change=lambda values: pd.cut(values, [-np.inf, 0.1, 10], right=False)),
    column_of(st.integers(0, 20), change=lambda values: pd.cut(values, [0, 5, 10])),
    column_of(FLOATS, change=lambda values: pd.cut(values, [0, 0.5, 9]).astype("interval[float64, right]")),
    st.permutations([0.1, 2 / 3, 7.0]).map(lambda values: pd.qcut(pd.Series(values), 2)),
)


@settings(max_examples=300)
@given(COLUMNS, st.sampled_from(["label", 7, ("a", 1)]))
def test_a_column_of_any_usual_type_comes_back(tmp_path_factory, column, name):
    path = tmp_path_factory.getbasetemp() / "column.npz"
    frame = pd.concat([pd.Series(["a", "b", "c"], name="word"), column.rename(name)], axis=1)
    lexicon = Lexicon.from_frame(frame, frequency=False)
    storage.write(path, "test", lexicon.to_state())
    back = Lexicon.from_state(storage.read(path)["state"]).to_frame()
    pd.testing.assert_frame_equal(back, frame, check_exact=True)


@pytest.mark.parametrize("cell", [Fraction(1, 3), len, [object()]])
def test_any_other_column_is_refused_by_name(cell):
    lexicon = Lexicon.from_frame(pd.DataFrame({"word": ["a"], "odd": [cell]}))
    with pytest.raises(InputError, match="'odd' cannot be stored"):
        lexicon.to_state()


def test_columns_as_format_1_wrote_them():
    bands = {"name": "band", "dtype": "interval[float64, right]", "values": ["(0.999, 2.0]", "(2.0, 3.0]"]}
    state = {
        "name": "band",
        "dtype": "category",
        "values": np.array([0, 0, 1]),
        "categories": bands,
        "ordered": True,
    }
    pd.testing.assert_series_equal(stored_column(state), pd.qcut(pd.Series([1, 2, 3], name="band"), 2))
    assert stored_column({"name": "x", "dtype": "unheard of", "values": ["a", None]}).tolist() == ["a", None]
