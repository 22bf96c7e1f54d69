import pytest

from engine.base.errors import Refusal
from engine.model.tables import table_holes


def holes(dice, *rows):
    return table_holes({"dice": dice, "rows": {row: row for row in rows}})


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
    assert holes("1d6", "1-4", "4-6") == ['"1-4" and "4-6" overlap at 4']
    assert holes("1d6!+2", "3-20") == ["there is a gap from 21 up"]


@pytest.mark.parametrize(
    ("table", "fault"), [(("1d6", "6-1"), "backwards"), (("1d6", "low"), "not a roll"), (("@mind", "1"), "@")]
)
def test_malformed_tables_are_refused(table, fault):
    with pytest.raises(Refusal, match=fault):
        holes(*table)
