import pytest

from engine.parsing.forms import FormMemory
from engine.views.table import key_of


def seated(play, id):
    client = play.client()
    client.selected = key_of(play.game.campaign.characters[id])
    return client


def table(campaign, rules="tavern-tales"):
    play = campaign(rules, "add Old Tam hp=30", "add Una hp=30", "add Grey Wolf npc hp=300")
    return play, seated(play, "old-tam")


@pytest.mark.parametrize("rules", ["tavern-tales", "myn", "tg"])
def test_every_roll_runs_as_its_form_opens(campaign, rules):
    _, client = table(campaign, rules)
    needed = {"dice-expression": "1d6", "degree": "3"}
    for command in client.commands:
        if command.rolls and command.name not in ("reroll", "use", "dying"):
            entry = client.run(client.form(command.name, needed).line).entry
            assert (entry.verb, entry.who) == (command.name, "Old Tam")


@pytest.mark.parametrize(
    ("verb", "values", "line"),
    [
        ("attack", {}, 'attack "Old Tam" "Grey Wolf" brawn'),
        (
            "check",
            {"stat": "mind", "up": "1", "dice": "1 2, 3", "note": "a look", "secret": "yes"},
            'secret check "Old Tam" mind up=1 dice=1,2,3 # a look',
        ),
        (
            "hurt",
            {"who": "party", "amount": "1d4 + 1", "half": "Old Tam"},
            'hurt party 1d4 + 1 half="Old Tam"',
        ),
        ("add", {"name": "Cave Bat", "npc": "yes", "brawn": "2"}, 'add "Cave Bat" npc brawn=2'),
        ("set", {"hp": "30", "mind": "2", "notes": "a # b"}, 'set "Old Tam" mind=2 notes="a # b"'),
        (
            "effect",
            {"name": "on fire", "rounds": "2", "down": "1"},
            'effect "Old Tam" "on fire" rounds=2 down=1',
        ),
        ("note", {"text": "door #2", "on": "1"}, "note on=1 door #2"),
        ("option", {"very-good-die": "yes"}, "option very-good-die=yes"),
        ("fight start", {}, None),
    ],
)
def test_a_filled_form_makes_a_line_that_runs(campaign, verb, values, line):
    _, client = table(campaign)
    form = client.form(verb, values)
    assert form.line == (line or verb)
    assert client.run(form.line).entry.verb == verb


def test_a_rolls_form_can_call_for_it_or_chart_it(campaign):
    play, client = table(campaign)
    assert client.form("check", {"odds": "yes", "secret": "yes"}).line == 'odds check "Old Tam" brawn'
    line = client.form("check", {"who": "party", "down": "1", "ask": "yes"}).line
    assert line == "ask party check brawn down=1"
    client.run(line)
    una = play.client("Una")
    assert "ask" not in [field.name for field in una.form("check", {}).fields]
    assert una.form("answer", {"mod": "1", "dice": "4 9 17"}).line == "answer mod=1 dice=4,9,17"


def test_the_form_for_amend_has_the_keywords_of_the_last_roll(campaign):
    _, client = table(campaign)
    client.run("check brawn dice=4,9,17")
    form = client.form("amend", {"up": "1"})
    assert "dice" not in [field.name for field in form.fields]
    assert client.run(form.line).entry.total == 17


def test_a_form_follows_its_character(campaign):
    play, client = table(campaign, "myn")
    play("set Una archery=Great")

    def field(verb, name, who):
        return next((it for it in client.form(verb, {"who": who}).fields if it.name == name), None)

    assert "archery" in field("check", "trait", "Una").choices
    assert "archery" not in field("check", "trait", "Old Tam").choices
    assert field("set", "archery", "Una").value == "Great"


def test_a_choice_is_remembered_however_it_was_typed_until_its_target_falls(campaign):
    play, client = table(campaign)
    play("add Rat npc hp=1")
    play("action OldTam bow attack {target} finesse")
    memory = FormMemory()
    memory.keep(client.form("attack", {"target": "rat", "stat": "fin"}))
    memory.keep(client.form("use", {"name": "bow", "target": "Rat"}))
    assert memory.recall(client.form("attack", {})).items() >= {"target": "Rat", "stat": "finesse"}.items()
    assert memory.recall(client.form("use", {"name": "bow"}))["target"] == "Rat"
    play("hurt Rat 1")
    assert "target" not in memory.recall(client.form("use", {"name": "bow"}))


@pytest.mark.parametrize(
    ("rules", "verb", "flags"), [("fifth", "attack", {"adv", "dis"}), ("forged", "act", {"push"})]
)
def test_a_games_usual_switches_are_not_folded_away(campaign, rules, verb, flags):
    _, client = table(campaign, rules)
    assert flags <= {field.name for field in client.form(verb, {}).fields if not field.rare}


def test_each_action_remembers_a_target_of_its_own(campaign):
    play, client = table(campaign)
    play("action OldTam sword attack {target} brawn")
    play("action OldTam wrestle contest {target} brawn")
    memory = FormMemory()
    memory.keep(client.form("use", {"name": "wrestle", "target": "Una"}), "wrestle")
    assert memory.recall(client.form("use", {"name": "wrestle"}), "wrestle")["target"] == "Una"
    assert memory.recall(client.form("use", {"name": "sword"}), "sword") == {}


def test_a_roll_that_follows_the_last_by_default_remembers_no_trait(campaign):
    _, client = table(campaign, "myn")
    memory = FormMemory()
    memory.keep(client.form("high", {"of": "body"}))
    assert "of" not in memory.recall(client.form("high", {}))


def test_oneself_and_the_fallen_are_unlikely_targets_of_an_attack_but_not_of_healing(campaign):
    play, client = table(campaign)
    play("add Rat npc hp=1")
    play("hurt Rat 1")
    play("action OldTam bow attack {target} finesse")
    play("action OldTam mend heal {target} 1d6")

    def unlikely(verb, **values):
        return next(field.unlikely for field in client.form(verb, values).fields if field.name == "target")

    assert unlikely("attack") == unlikely("use", name="bow") == ["Old Tam", "Rat"]
    assert not unlikely("use", name="mend")


def test_an_actions_form_leaves_out_a_flag_that_the_action_has_already(campaign):
    play = campaign(
        "tavern-tales",
        "add Una",
        "action Una bow attack {target} finesse ranged",
        "action Una axe attack {target} brawn",
    )
    forms = {name: play.client().form("use", {"who": "Una", "name": name}) for name in ("bow", "axe")}
    assert "ranged" not in [field.name for field in forms["bow"].fields]
    assert "ranged" in [field.name for field in forms["axe"].fields]


def choices_in(client, verb, name, /, **values):
    return next(field.choices for field in client.form(verb, values).fields if field.name == name)


def test_a_gift_is_offered_to_neither_its_giver_nor_the_dead(campaign):
    play, client = table(campaign)
    for line in ("kill Grey", "item OldTam rope", "item Una stash gold"):
        play(line)
    assert choices_in(client, "give", "to", item="rope") == ["Una", "stash", "party"]
    assert "Una" not in choices_in(client, "give", "to", item="gold", **{"from": "Una"})
    assert choices_in(client, "give", "to", item="gold", **{"from": "stash"}) == ["Old Tam", "Una", "party"]
    assert "Grey Wolf" in choices_in(client, "give", "from")
    assert not {'"Old Tam"', '"Grey Wolf"'} & set(client.complete("give rope ").options)


def test_a_roll_is_offered_neither_its_roller_nor_the_dead_to_be_against(campaign):
    play, client = table(campaign)
    for line in ("add Rat npc", "kill Grey", "action OldTam shove check brawn"):
        play(line)
    assert (
        choices_in(client, "check", "vs") == choices_in(client, "use", "vs", name="shove") == ["Una", "Rat"]
    )
    assert client.complete("check brawn vs=").options == ["vs=Una", "vs=Rat"]
