"""Looking back over an evening that two machines played at once."""

import pytest

from tests.engine.storage.machines import hit_points, send_history


def swap(desk, laptop):
    send_history(desk, laptop)
    send_history(laptop, desk)
    desk.reopen()
    laptop.reopen()


@pytest.fixture
def merged(desk, laptop):
    """Each machine logs the merge, and the desk plays on before it has the laptop's account of it."""
    for line in ("hurt Mira 5", "item Mira gold 3", "add Tam hp=3"):
        desk(line)
    for line in ("hurt Mira 2", "item Mira rope", "kill Bram"):
        laptop(line)
    swap(desk, laptop)
    desk("heal Mira 1")
    swap(desk, laptop)
    assert hit_points(desk) == [24, 0, 3]
    return desk


def test_the_past_is_that_of_the_machine_where_an_entry_was_played(merged):
    def hit_points_after(command):
        id = next(entry["id"] for entry in merged.log() if entry["command"] == command)
        return [who["hp"] for who in merged.client().show_json(id)["characters"]]

    found = [hit_points_after(command) for command in ("add Tam hp=3", "kill Bram", "heal Mira 1")]
    assert found == [[25, 20, 3], [28, 0], [24, 0, 3]]


def test_why_tells_a_merge_once_and_only_where_it_settled_the_value(merged):
    why = merged("why Mira hp")
    assert why["values"] == [30, 25, 28, 23, 24]
    assert why["changes"][2]["cause"] == "Two copies were played, and are now merged"
    assert [merged(f"why Mira {item}")["values"] for item in ("gold", "rope")] == [[3], [1]]
    assert [change["cause"] for change in merged("why Tam hp")["changes"]] == ["Added Tam"]


def test_why_tells_the_merge_that_settled_a_clock(desk, laptop):
    desk("clock Doom 8")
    swap(desk, laptop)
    desk("tick Doom")
    laptop("tick Doom 2")
    swap(desk, laptop)
    last = desk("why Doom")["changes"][-1]
    assert (last["after"], last["cause"]) == (3, "Two copies were played, and are now merged")


def test_the_recap_counts_nothing_twice(merged):
    told = merged("recap")["text"]
    assert "Mira gains 3 gold and 1 rope" in told
    assert told.count("Bram died") == 1
