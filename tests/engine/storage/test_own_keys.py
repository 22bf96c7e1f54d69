"""A person's own key, where a later release has given its word a meaning."""

import tomllib

import pytest

from engine.app.validation import validate

MIRA = 'rules = "tg"\n{top}\n[[characters]]\nname = "Mira"\nhp = 9\n{own}\n{below}\n'


def start(campaign, top="", own="", below=""):
    return campaign(MIRA.format(top=top, own=own, below=below))


@pytest.mark.parametrize(
    ("place", "text", "line", "renamed"),
    [
        ("top", 'clocks = "noon"  # mine', "clock Ritual 4", 'old_clocks = "noon"  # mine'),
        ("top", 'Clocks.tower = "noon"  # mine', "clock Ritual 4", 'old_Clocks.tower = "noon"  # mine'),
        (
            "top",
            'old_scene = 1\nscene = ["a", "b"]  # mine',
            "scene Docks",
            'old_old_scene = ["a", "b"]  # mine',
        ),
        (
            "below",
            "[[pages]]  # mine\nnumber = 1\n[[pages]]\nnumber = 2",
            "page Hobb Hello",
            "[[old_pages]]  # mine",
        ),
        ("below", '# mine\n[stash.cellar]\nwine = "sour"', "item stash gold 3", "# mine\n[old_stash.cellar]"),
        ("own", 'items = ["sword"]  # mine', "item Mira rope", 'old_items = ["sword"]  # mine'),
        (
            "own",
            '[characters.counters]  # mine\nbar = "oak"',
            "counter Mira xp 1",
            "[characters.old_counters]  # mine",
        ),
        ("own", "private = true  # mine", "set Mira private=key", "old_private = true  # mine"),
    ],
)
def test_one_that_does_not_fit_is_kept_until_its_word_is_needed(campaign, place, text, line, renamed):
    play = start(campaign, **{place: text})
    assert "kept as written" in play.game.notices[0]
    play("hurt Mira 1")
    assert text in play.path.read_text()
    assert "is now called old_" in play(line)["text"]
    assert renamed in play.path.read_text()
    assert "old_" not in repr(play.log(seat="Mira"))
    state = play.show()
    assert play.reopen().show() == state
    assert validate(play.path).errors == []
    play("undo")
    assert renamed in play.path.read_text()


def test_one_that_is_listed_as_ones_own_is_not_read_though_it_fits(campaign):
    listed = 'own_keys = ["clocks", "characters.mira.items"]'
    play = start(campaign, listed, "items = { dagger = 1 }", "[clocks.Doom]\nsize = 6")
    assert "dagger" not in repr(play.show()) and play.show()["clocks"] == []
    play("clock Ritual 4")
    tree = tomllib.loads(play.path.read_text())
    assert (tree["own_keys"], tree["old_clocks"]) == (["characters.mira.items"], {"Doom": {"size": 6}})
    play("remove Mira")
    play("undo")
    assert "dagger" in play.path.read_text()
    assert "dagger" not in repr(play.reopen().show())


@pytest.mark.parametrize(("right", "slip"), [("arrow = 20", 'arrow = "many"'), ('at = "docks"', "at = [1]")])
def test_a_slip_in_a_key_that_is_being_read_is_a_fault_and_play_goes_on(campaign, right, slip):
    play = campaign("tg", "add Mira", "item Mira arrow 20", "add Eel npc at=docks")
    whole, seen = play.path.read_text(), play.show("Mira")
    play.path.write_text(whole.replace(right, slip))
    play("roll 1d6")
    assert right.split()[0] in play.game.store.trouble
    assert play.show("Mira") == seen
    play.path.write_text(whole)
    play("roll 1d6")
    assert (play.game.store.trouble, play.show("Mira")) == (None, seen)


@pytest.mark.parametrize("place", ["top", "own"])
def test_unknown_keys_that_fold_alike_are_both_kept(campaign, place):
    play = start(campaign, **{place: "a_b = 1\na-b = 2"})
    play("hurt Mira 1")
    assert "a_b = 1\na-b = 2" in play.path.read_text()
    assert validate(play.path).errors == []


def test_a_table_with_the_name_of_a_ruleset_bundled_later_stops_nothing(campaign):
    play = start(campaign, own='forged = true\n[characters.fifth]\nhp = 3\nstr = "high"')
    play("hurt Mira 1")
    assert validate(play.path).errors == []
    assert "fifth" in play.refused("rules fifth")
    assert 'hp = 3\nstr = "high"' in play.path.read_text()
