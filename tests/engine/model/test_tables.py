import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import Refusal
from engine.base.limits import TOTAL
from engine.model.tables import RandomTable, runs_in, spell_runs


def holes(dice, *rows):
    return [
        problem.text for problem in RandomTable({"dice": dice, "rows": {row: row for row in rows}}).problems()
    ]


@pytest.mark.parametrize(
    "table",
    [
        ("2d6", "2-6", "7", "8..12"),
        ("d%", "01-50", "51-00"),
        ("1d3*10", "10", "20", "30"),
        ("4dF", "-4--1", "0", "1+"),
        ("1d6!+2", "3-7", "8+"),
        ("1d4*1d6!", "1+"),
        ("1d6!/2+1", "1+"),
        ("1d4rr1", "2-4"),
    ],
)
def test_a_table_that_covers_every_possible_roll_is_whole(table):
    assert holes(*table) == []


def test_gaps_and_overlaps_are_named():
    assert holes("1d10", "1-3", "7-9") == ["there is a gap at 4 to 6", "there is a gap at 10"]
    assert holes("1d6", "1-4", "4-6") == ['"1-4" and "4-6" overlap at 4, which the earlier row keeps']
    assert holes("1d6!+2", "3-20") == ["there is a gap from 21 up"]


@pytest.mark.parametrize(
    ("table", "fault"), [(("1d6", "6-1"), "backwards"), (("1d6", "low"), "not a roll"), (("@mind", "1"), "@")]
)
def test_malformed_tables_are_refused(table, fault):
    with pytest.raises(Refusal, match=fault):
        holes(*table)


@pytest.mark.parametrize(
    ("key", "runs"),
    [
        ("01-04", [(1, 4)]),
        ("97-00", [(97, 100)]),
        ("2 – 3", [(2, 3)]),
        ("+1", [(1, 1)]),
        ("−2 to −1", [(-2, -1)]),
        ("6-", [(-TOTAL, 6)]),
        ("3 or less", [(-TOTAL, 3)]),
        ("<3", [(-TOTAL, 2)]),
        ("11 Or More", [(11, TOTAL)]),
        ("1, 3-4", [(1, 1), (3, 4)]),
        ("00-04", [(100, 100), (1, 4)]),
    ],
)
def test_rows_as_books_print_them(key, runs):
    assert runs_in(key) == runs == runs_in(spell_runs(runs))


@pytest.mark.parametrize("dice", ["d66", "1d66"])
def test_the_rows_decide_whether_a_d66_is_read_by_its_digits(dice):
    assert RandomTable({"dice": dice, "rows": {"11-36": "a", "41-66": "b"}}).dice.text == "d66"
    assert RandomTable({"dice": dice, "rows": {"1-30": "a", "31-66": "b"}}).dice.text == "1d66"


@given(st.lists(st.tuples(st.integers(-2, 12), st.integers(0, 6)), min_size=1, unique=True))
def test_each_total_goes_to_the_first_row_that_has_it(spans):
    runs = [(low, low + length) for low, length in spans]
    table = RandomTable({"dice": "1d10", "rows": {spell_runs([run]): "" for run in runs}})
    for total in range(-4, 20):
        first = next((row for row, (low, high) in enumerate(runs) if low <= total <= high), None)
        assert table.row_at(total) == first
