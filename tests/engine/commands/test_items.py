from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from engine.base.errors import Refusal
from engine.commands.loot import amounts_in


@pytest.fixture
def play(campaign):
    return campaign("tavern-tales", "add Tam", "add Una", "add Wolf npc")


def held(play, name):
    items = play.show()["stash"] if name == "stash" else play.character(name)["items"]
    return {item["name"]: item["count"] for item in items}


def carried(play, name):
    return play.character(name)["sheet"]["items"]


def test_items_are_added_and_taken_under_their_first_spelling(play):
    assert play("item Tam Gold 25")["text"] == "Tam gains 25 Gold · now 25"
    assert play("item Tam gold -5")["text"] == "Tam loses 5 Gold · now 20"
    assert "only 20 Gold" in play.refused("item Tam gold -21")
    assert "Did you mean Gold?" in play.refused("item Tam golde -1")
    play("item Tam gold -20")
    assert held(play, "Tam") == {}
    assert "items" not in play.path.read_text()


@pytest.mark.parametrize("who", ["Tam stash Una", "stash party", "party stash Tam"])
def test_dice_are_rolled_once_for_all_who_are_named(play, who):
    play(f"item {who} 'iron spike' 2d6 dice=3,4")
    assert [held(play, name) for name in ("Tam", "Una", "stash")] == [{"iron spike": 7}] * 3


def test_dice_keep_to_their_sign(play):
    play("item Tam arrow 5")
    play("item Tam arrow 1d4-3 dice=1")
    assert held(play, "Tam") == {"arrow": 5}
    play("item Tam arrow -1d4 dice=3")
    assert held(play, "Tam") == {"arrow": 2}


def test_taking_from_several_is_whole_or_refused(play):
    play("item Tam ration 2")
    assert "Una has no ration" in play.refused("item party ration -1")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("item Tam 2d6 gems", ": gems 2d6"),
        ("item Tam arrow x20", ": arrow 20"),
        ("item Tam red wine 3", '"red wine" 3'),
        ("item Tam gold 0", "none at all"),
        ("item Tam gold 1000000000", "more than 1,000,000,000"),
        ("give 0 gold Una", "too low"),
        ("give -1 gold Una", "too low"),
        ("give 4 gold Una", "only 3 gold"),
        ("give gold Tam from=Tam", "someone else"),
        ("give gold Tam", "alone has any"),
        ("give gold Una from=stash", "The stash has no gold"),
        ("set Tam gold=10", "item Tam gold 7"),
        ("set Tam gold-=2", "item Tam gold -2"),
    ],
)
def test_refusals(play, line, advice):
    play("item Tam gold 3")
    assert advice in play.refused(line)


def test_a_number_with_no_field_is_offered_as_an_item_and_as_a_counter(play):
    refusal = play.refused("set Tam gold=25")
    assert "item Tam gold 25" in refusal
    assert "counter Tam gold 25" in refusal


def test_an_items_whole_name_wins_over_a_number(play):
    for line in ('item Tam "10 foot pole"', 'item Tam "foot pole" 12', "give 10 foot pole Una"):
        play(line)
    assert held(play, "Una") == {"10 foot pole": 1}
    play("give +10 foot pole Una")
    play("give 2 foot pole Una from=Tam")
    assert held(play, "Una") == {"10 foot pole": 1, "foot pole": 12}


def test_who_gives_when_nobody_is_named(play):
    play("item Tam Una stash torch 2")
    assert "from=Tam, from=Una or from=stash" in play.refused("give torch Wolf")
    assert play("give torch to Wolf", "Una")["text"] == "Una gives 1 torch to Wolf"
    assert play("give torch Una", "Una")["text"] == "Una takes 1 torch from the stash"
    client = play.client()
    client.selected = client.view().characters[0].key
    assert client.run("give 2 torch stash").entry.text == "Tam puts 2 torch in the stash"


def test_a_character_called_stash_keeps_the_name(play):
    for line in ("add Stash", "item stash rope", "item /stash gem", "give gem Stash"):
        play(line)
    assert (held(play, "Stash"), held(play, "stash")) == ({"rope": 1, "gem": 1}, {})


def test_advantage_travels_with_its_item_even_through_the_stash(play):
    play("advantage Tam exploration 2 item=map")
    play("give map stash")
    assert (held(play, "stash"), carried(play.reopen(), "Tam")) == ({"map": 1}, {})
    assert play("give map Una", "Una")["text"] == "Una takes the map from the stash"
    assert (carried(play, "Una"), play.game.campaign.state) == ({"map": {"exploration": 2}}, {})
    assert "items" not in play.game.campaign.characters["una"].extra


def test_only_an_item_made_by_item_outlasts_its_advantage(play):
    for line in ("item Tam Axe", "advantage Tam combat item=axe", "advantage Tam combat item=charm"):
        play(line)
    assert held(play, "Tam") == {"Axe": 1, "charm": 1}
    for _ in range(2):
        play("check Tam mind in=combat spend")
    assert held(play, "Tam") == {"Axe": 1}


def test_advantage_goes_with_any_gift_under_any_ruleset(play):
    for line in ("item Tam charm 2", "advantage Tam combat 3 item=charm", "rules tg", "give charm Una"):
        play(line)
    for line in ("rules tavern-tales", "give charm Wolf"):
        play(line)
    assert [carried(play, name) for name in ("Tam", "Una", "Wolf")] == [{}, {}, {"charm": {"combat": 3}}]
    assert held(play, "Tam") == {"charm": 1}
    play("item Wolf charm -1")
    assert (held(play, "Wolf"), carried(play, "Wolf")) == ({}, {})


SEATS = [None, "Tam", "Una"]
HOLDERS = ["Tam", "Una", "Wolf", "stash"]
GIFTS = st.builds(
    "give {} {} {} {}".format,
    st.sampled_from(["", "", "2", "5"]),
    st.sampled_from(["gold", "draught", "map"]),
    st.sampled_from(HOLDERS),
    st.sampled_from(["", *(f"from={holder}" for holder in HOLDERS)]),
)
RETRACTIONS = st.sampled_from([["undo"], ["redo"], ["undo", "redo"], ["undo", "undo", "redo"]])
LINES = st.one_of(
    st.lists(GIFTS, min_size=2, max_size=3), RETRACTIONS, st.integers(1, 20).map(lambda id: [f"undo {id}"])
)


def test_no_mix_of_give_undo_and_redo_makes_or_destroys_an_item(campaign):
    done = Counter()

    def everything(play):
        shown = play.show()
        lists = [shown["stash"], *(character["items"] for character in shown["characters"])]
        totals = sum((Counter({item["name"]: item["count"] for item in items}) for items in lists), Counter())
        assert all(item["count"] > 0 for items in lists for item in items)
        sheets = [
            play.game.campaign.state.get("tavern-tales", {}),
            *(who["sheet"] for who in shown["characters"]),
        ]
        return totals, sum(sheet.get("items", {}).get("map", {}).get("combat", 0) for sheet in sheets)

    @settings(max_examples=12, phases=[Phase.generate])
    @given(st.lists(st.tuples(st.sampled_from(SEATS), LINES), min_size=25, max_size=25))
    def check(steps):
        play = campaign(
            """
            rules = "tavern-tales"
            stash = { gold = 4 }
            characters = [
                { name = "Tam", items.gold = 6, tavern-tales.items.map.combat = 2 },
                { name = "Una", items.draught = 2, actions.draught = "heal 1" },
                { name = "Wolf", npc = true, items.gold = 1, tavern-tales.items.map.combat = 1 },
            ]
            """
        )
        for seat, line in ((seat, line) for seat, lines in steps for line in lines):
            with suppress(Refusal):
                play(line, seat)
                done[line.split()[0]] += 1
            assert everything(play) == ({"gold": 11, "draught": 2, "map": 2}, 3)
        assert everything(play.reopen()) == ({"gold": 11, "draught": 2, "map": 2}, 3)

    check()
    assert min(done[verb] for verb in ("give", "undo", "redo")) >= 10


def test_loot_stays_offered_until_it_is_in_the_stash(campaign):
    play = campaign(
        'rules = "tg"\ntables.loot.entries = ["9 gold and 2 pearls"]', "draw loot", "item stash gold 90"
    )
    gold, pearls = play.client().view().offers
    assert (gold.label, gold.line) == ("Put 9 gold in the stash", "item stash gold 9")
    play(gold.line)
    assert (play.client().view().offers, held(play, "stash")) == ([pearls], {"gold": 99})


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("9 gold", [("gold", "9")]),
        ("A purse with 1,200 gold coins and 3 flasks of oil.", [("gold", "1200"), ("flasks of oil", "3")]),
        ("12 arrows in a quiver, 50gp", [("arrow", "12"), ("gp", "50")]),
        ("2d6 × 10 silver", [("silver", "2d6*10")]),
        ("Rain for 3 hours, 2 miles off, on the 3rd day", []),
        ("A ruby worth 50 gp, a 10-foot pole, 1.5 loaves and 0 hope", []),
        ("Take 4 fire damage", []),
    ],
)
def test_the_amounts_in_a_drawn_row(text, found):
    assert list(amounts_in(text, ["gold", "arrow"])) == found
