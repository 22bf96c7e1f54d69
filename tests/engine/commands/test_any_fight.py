"""Whatever happens in a fight, those left alone act once a round, and each effect ends once."""

from collections import Counter
from contextlib import suppress
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from engine.base.errors import Refusal

STEADY = ("Ada", "Ben")
RESTLESS = st.sampled_from(["Cat", "Dog", "Elk"])
ANYONE = st.sampled_from(STEADY) | RESTLESS
INITIATIVES = st.integers(1, 4)
CAMPAIGN = """
rules = "tg"
characters = [
    { name = "Ada" }, { name = "Ben", npc = true }, { name = "Cat", hp = 2 },
    { name = "Dog", npc = true, hp = 2 }, { name = "Elk", npc = true, hidden = true, hp = 2 },
]
"""


class Fight(RuleBasedStateMachine):
    """`turns` lists those that were taken and not stepped back over, as (round, name)."""

    def __init__(self, campaign):
        super().__init__()
        self.play = campaign(CAMPAIGN, "fight start Ada=3 Ben=2 Cat=3 Dog=2 Elk=1")
        self.turns = [self.turn]
        self.numbers = count()
        self.endings = Counter()

    @property
    def turn(self):
        campaign = self.play.game.campaign
        return campaign.fight.round, campaign.characters[campaign.fight.turn].name

    @property
    def borne(self):
        return {name for it in self.play.game.campaign.characters.values() for name in it.effects}

    def run(self, line, passes=False):
        turn, borne = self.turn, self.borne
        with suppress(Refusal):
            text = self.play(line)["text"]
            ended = [it.split()[1] for it in text.splitlines() if it.endswith(" ends")]
            if not line.startswith("remove"):
                assert sorted(ended) == sorted(borne - self.borne)
            self.endings.update(ended)
            self.endings.subtract(it.split()[2] for it in text.splitlines() if it.endswith(" again"))
            if passes:
                self.turns.append(self.turn)
            elif line != "back":
                assert self.turn == turn
            return True
        return False

    @rule(times=st.integers(1, 3))
    def next(self, times):
        for _ in range(times):
            assert self.run("next", passes=True)

    @rule()
    def back(self):
        if self.run("back"):
            self.turns.pop()
            while self.turns.pop() != self.turn:
                pass
            self.turns.append(self.turn)

    @rule(who=RESTLESS, verb=st.sampled_from(["leave", "leave", "remove"]))
    def go(self, who, verb):
        self.run(f"{verb} {who}", passes=self.turn[1] == who)

    @rule(who=RESTLESS, initiative=INITIATIVES)
    def come(self, who, initiative):
        self.run(f"add {who} npc hp=2")
        self.run(f"join {who}={initiative}")

    @rule(who=RESTLESS, initiative=INITIATIVES)
    def init(self, who, initiative):
        self.run(f"init {who} {initiative}")

    @rule(who=RESTLESS, where=st.sampled_from(["before", "after"]), other=ANYONE)
    def reorder(self, who, where, other):
        self.run(f"reorder {who} {where} {other}")

    @rule(who=RESTLESS, verb=st.sampled_from(["hurt", "heal"]))
    def fall_or_rise(self, who, verb):
        self.run(f"{verb} {who} 2")

    @rule(
        who=ANYONE,
        of=ANYONE,
        rounds=st.integers(1, 2),
        more=st.sampled_from(["", "until=end", "hurt=1", "until=end hurt=1"]),
    )
    def effect(self, who, of, rounds, more):
        self.run(f"effect {who} e{next(self.numbers)} rounds={rounds} of={of} {more}")

    @invariant()
    def the_steady_act_once_a_round(self):
        taken = [turn for turn in self.turns if turn[1] in STEADY]
        due = [(round, name) for round in range(1, self.turn[0] + 1) for name in STEADY]
        assert taken == due[: len(taken)]
        assert len(taken) >= len(due) - len(STEADY)

    @invariant()
    def no_effect_ends_twice(self):
        assert all(times == (name not in self.borne) for name, times in self.endings.items() if times)

    def teardown(self):
        before = self.play.game.campaign
        assert self.play.reopen().game.campaign == before
        last_round = self.turn[0] + 3
        while self.borne and self.turn[0] <= last_round:
            self.next(1)
        assert not self.borne


def test_any_fight(campaign):
    run_state_machine_as_test(
        lambda: Fight(campaign), settings=settings(max_examples=25, stateful_step_count=25)
    )
