"""Calls for a roll, talk, notes, secrets and sessions."""

import pytest


@pytest.fixture
def play(campaign):
    return campaign("tavern-tales", "add Tam mind=2", "add Una", "add Shade npc hidden")


def calls(play, seat=None):
    return [it.text for it in play.client(seat).view().calls]


def readers(play, word):
    return [seat for seat in (None, "Tam", "Una") if play.log(word, seat=seat)]


def test_each_who_is_asked_answers_for_themselves(play):
    play("ask party check mind down=1 # the riddle")
    assert calls(play, "Tam") == ["check Tam mind down=1 # the riddle"]
    assert "only for Tam" in play.refused("answer Una", "Tam")
    result = play("answer mod=1 dice=4,9,9", "Tam")
    assert (result["who"], result["total"], result["note"]) == ("Tam", 7, "the riddle")
    assert "No roll" in play.refused("answer", "Tam")
    assert play("answer")["who"] == "Una"
    assert calls(play) == []


def test_a_call_carries_what_only_the_game_master_may_type(play):
    for line in (
        "option mode=single",
        "advantage Shade combat",
        "ask Tam check mind in=combat vs=Shade foe-spends",
    ):
        play(line)
    assert calls(play, "Tam") == ["check Tam mind in=combat vs=Someone"]
    assert "game master" in play.refused("answer force", "Tam")
    result = play("answer dice=3,9,16", "Tam")
    assert (result["kept"], result["command"]) == (3, None)
    assert "Shade" not in result["text"]


def test_the_game_masters_physical_dice_wait_unseen_with_a_call(play):
    play("rules tg")
    assert "no face" in play.refused("ask Tam defend Shade foe-dice=77,1")
    assert "Too many" in play.refused("ask Tam defend Shade foe-dice=7,1,1")
    play("ask Tam defend Shade foe-dice=7,6")
    assert "7,6" not in str([calls(play, "Tam"), play.log(seat="Tam")])
    result = play("answer dice=1,2", "Tam")
    assert (result["total"], result["against"], result["outcome"]) == (76, 21, "hit")


def test_a_call_follows_a_renaming_and_goes_with_whoever_it_names(play):
    for line in ("ask party attack Shade brawn", "rename Tam 'Sir Tam'", "rename Shade Wisp"):
        play(line)
    assert calls(play, "Tam") == ['attack "Sir Tam" Someone brawn']
    assert play("answer", "Tam")["who"] == "Sir Tam"
    play("remove Wisp")
    assert calls(play) == []


def test_calls_can_be_withdrawn(play):
    play("ask party 1d6")
    play("ask cancel Tam")
    assert calls(play) == ["roll Una 1d6"]
    play("ask cancel")
    assert "No roll" in play.refused("ask cancel")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("ask Tam hurt 3", "not a roll"),
        ("ask Tam damage Shade brawn", "not a roll that a player makes"),
        ("ask Tam check Una mind", "not Tam's"),
        ("ask Tam check mind dice=1,2,3", "with the answer"),
        ("whisper Shade boo", "no seat"),
        ("reveal", "no secret"),
        ("reveal 1", "not secret"),
        ("session", "session TITLE"),
    ],
)
def test_refusals(play, line, advice):
    assert advice in play.refused(line)


def test_who_reads_talk(play):
    play("say aloud", "Tam")
    play("whisper gm confession", "Tam")
    play("whisper Una rumour")
    assert readers(play, "aloud") == [None, "Tam", "Una"]
    assert readers(play, "confession") == [None, "Tam"]
    assert readers(play, "rumour") == [None, "Una"]
    assert "no secret" in play.refused("reveal")


def test_a_secret_is_kept_until_revealed_and_again_if_that_is_undone(play):
    id = play("secret roll 1d12 # theft", "Tam")["id"]
    play(f"note on={id} caught")
    assert readers(play, "1d12") == readers(play, "caught") == [None, "Tam"]
    assert "no entry" in play.refused(f"note on={id} hm", "Una")
    play("reveal")
    assert readers(play, "theft") == [None, "Tam", "Una"]
    play("undo")
    assert readers(play, "1d12") == [None, "Tam"]
    play(f"undo {id}")
    assert readers(play, "1d12") == [None, "Tam"]


def test_notes_and_tags_attach_to_an_entry_until_undone(play):
    id = play("roll 1d1")["id"]
    play(f"note a fine roll on={id}", "Tam")
    play(f"tag {id} lucky")
    assert play.client().entry(id).text == "1d1 [1] = 1  (#lucky)\n» Tam: a fine roll"
    play("undo")
    play("undo", "Tam")
    assert play.client().entry(id).text == "1d1 [1] = 1"


def test_a_session_is_only_titled_until_something_is_rolled(play):
    assert play("session The gate")["session"] == 1
    play("roll 1d6")
    assert play("session")["session"] == play("session The well")["session"] == 2
    assert play.client().view().session_title == "The well"
    play("undo")
    play("undo")
    assert (play.client().view().session, play.client().view().session_title) == (1, "The gate")


def test_help_lists_and_explains(play):
    assert "contest" in play("help")["text"]
    assert "fight end" in play("help fight")["text"]
    assert "force" in play("help check")["text"]
    assert "force" not in play("help check", "Tam")["text"]


@pytest.mark.parametrize("line", ["secret ask Kes check # the poison", "ask Kes secret check # the poison"])
@pytest.mark.parametrize("answerer", ["Kes", None])
def test_a_secret_call_has_a_secret_answer(campaign, line, answerer):
    play = campaign("tg", "add Kes", "add Una", line, "ask cancel", line)
    assert play.client("Kes").view().calls[0].text == "secret check Kes # the poison"
    assert play("answer dice=3,9", answerer)["secret"]
    assert play.log(seat="Kes")[-1]["total"] == 93
    assert [it["id"] for it in play.log(seat="Una")] == [1, 2]


def test_a_secret_call_keeps_the_foes_dice_from_the_player(campaign):
    play = campaign("tg", "add Kes", "add Orc npc", "secret ask Kes defend Orc foe-dice=7,7")
    assert play.client("Kes").view().calls[0].text == "secret defend Kes Orc"


def test_switching_the_rules_withdraws_calls(campaign):
    play = campaign("tg", "add Kes", "ask Kes check", "rules myn")
    assert play.client("Kes").view().calls == []
    play("undo")
    assert play("answer dice=3,9", "Kes")["total"] == 93


def test_a_player_can_repeat_their_own_attack_but_not_the_game_masters_words(campaign):
    play = campaign("tg", "add Kes", "add Orc npc hp=99", "ask Kes attack Orc")
    answered, own = (play(line, "Kes")["id"] for line in ("answer dice=1,2", "attack Kes Orc dice=1,2"))
    assert [play.client("Kes").entry(id).again for id in (answered, own)] == [None, "attack Kes Orc"]
