"""Whole fights, played on scratch drafts."""

import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from engine.model.seats import HOST
from engine.parsing.dispatch import perform
from engine.runtime.draft import Draft
from engine.runtime.words import split
from tests.benchmarks.hosting import GM_SEAT, served
from tests.benchmarks.measuring import Wire, ms, p95, report
from tests.support import Play

MOST_TURNS = 10_000
# By ruleset: each hero's fields, each foe's, and the attack that they all make.
SKIRMISHES = {
    "tg": ("hp=40 attack=10", "hp=22", "attack {who} {target}"),
    "tavern-tales": ("hp=24 brawn=2", "hp=14", "attack {who} {target} brawn"),
    "fifth": ("hp=24 ac=15 str=16", "hp=14 ac=13", "attack {who} {target} str damage=1d8"),
}


def skirmish(rules, name="skirmish"):
    """Return a game in which 4 heroes are about to fight 6 foes."""
    hero, foe, _ = SKIRMISHES[rules]
    play = Play.new(Path(f"{name}-{rules}.toml"), rules)
    for name in ("Ada", "Bram", "Cleo", "Dov"):
        play(f"add {name} {hero}")
    play(f"add Goblin npc count=6 {foe}")
    return play


def play_out(game, attack, random):
    """Play one fight with a plain loop over `perform`, and return how many commands it took."""

    def run(campaign, line):
        draft = Draft(game, HOST, campaign)
        perform(draft, split(line))
        return draft.campaign

    campaign = run(game.campaign, "fight start")
    commands = 1
    for _ in range(MOST_TURNS):
        standing = [each for each in campaign.characters.values() if not each.down]
        if len({each.side for each in standing}) < 2:
            return commands
        who = campaign.characters[campaign.fight.turn]
        if not who.down:
            target = random.choice([each for each in standing if each.side != who.side])
            campaign = run(campaign, attack.format(who=f'"{who.name}"', target=f'"{target.name}"'))
            commands += 1
        campaign = run(campaign, "next")
        commands += 1
    raise AssertionError("The fight never ended")


def cpu_seconds(action):
    start = time.process_time()
    action()
    return time.process_time() - start


def forecasts(fights=40):
    """Time the plain loop and a forecast in turns. The forecast also answers calls and deals return blows."""
    for rules, (_, _, attack) in SKIRMISHES.items():
        play, random = skirmish(rules), Random(1)
        play(f"action all strike {attack.replace('{who} ', '')}")
        loop, forecast = [], []
        for _ in range(5):
            loop.append(sum(cpu_seconds(partial(play_out, play.game, attack, random)) for _ in range(fights)))
            forecast.append(cpu_seconds(partial(play, f"forecast runs={fights}")))
        ratio = median(ours / theirs for ours, theirs in zip(loop, forecast, strict=True))
        measured = f"{fights / median(forecast):.0f} fights a second, {ratio:.2f} times the loop's"
        measured += f" {fights / median(loop):.0f}"
        report(f"A forecast of 4 against 6, `{rules}`", measured, "no slower than the loop", ratio >= 1)
        play.game.close()


def first_figures():
    taken = []
    for rules, (_, _, attack) in SKIRMISHES.items():
        play = skirmish(rules, "first-figures")
        play(f"action all strike {attack.replace('{who} ', '')}")
        play("action party shove hurt {target} 1d4")
        play.game.close()
        with Wire(play.path) as wire:
            wire.seconds_until("F1 help", wire.started)
            taken.append(wire.settle().time([*"forecast", "enter"], "The party wins"))
    report("A forecast's first figures, slowest of the three", ms(max(taken)), "within 1 s", max(taken) < 1)


def meanwhile():
    """Time a player's keys and rolls over SSH, by turns with and without a forecast on the game master's screen."""
    with (
        served("meanwhile.toml", prepared=["encounter toll"]) as (_, join),
        join(0, [GM_SEAT]) as gm,
        join(0) as player,
    ):
        idle, busy = [], []
        for number in range(10, 50):
            idle.append(_key_and_roll(player, f"idle {number}."))
            gm.time([*"forecast runs=100000", "enter"], "The party wins")
            busy.append(_key_and_roll(player, f"busy {number}."))
            gm.time(["escape"], "stopped")
            gm.press("escape").settle()
    for at, (what, limit) in enumerate((("key", 0.016), ("roll", 0.04))):
        usual, delay = (p95([times[at] for times in each]) for each in (idle, busy))
        measured = f"{ms(delay)}, against {ms(usual)} without"
        report(f"A player's {what} during a forecast, p95", measured, f"under {ms(limit)}", delay < limit)


def _key_and_roll(player, note):
    """Return the seconds until a line's last key is painted, and then until its roll is."""
    line = f"check mind # {note}"
    player.time(line[:-1], f"> {line[:-1]}")
    key = player.settle(0.03).time(line[-1], f"> {line}")
    return key, player.settle(0.03).time(["enter"], note)


BENCHMARKS = (forecasts, first_figures, meanwhile)
