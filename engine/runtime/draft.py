"""The campaign while one command works on it. A draft is committed whole or dropped whole."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import index
from typing import Any

from engine.api.actor import Actor
from engine.api.fields import field_named, read_fields, storable, within, write_field
from engine.api.kinds import Kind
from engine.api.pools import Formula, Judge, Pool, Result, Thrown
from engine.api.scene import Part
from engine.base.errors import Refusal, kept_private
from engine.base.lines import Span, text_of
from engine.base.text import advice, cite, clean, find, fold, in_quotes, quote
from engine.dice.die import Die, Face
from engine.log.entry_view import readable
from engine.model.campaign import Character, Tree, with_key
from engine.model.entries import Verdict
from engine.model.memo import CharacterWord, LandedRoll
from engine.model.seats import GM, HOST, ONLOOKER, is_among, reader_of
from engine.runtime.call import SECRET
from engine.runtime.damage import kind_in
from engine.runtime.hit_points import before_healing, restore, why_dead, wound
from engine.runtime.report import render
from engine.runtime.transaction import ReadOptions, Transaction
from engine.storage.campaign.records import AnyKind
from engine.storage.history.queries import rolled_by


class Reached(BaseException):
    """Stops a command at its roll, when only the odds are wanted. No plugin should catch it."""

    def __init__(self, pools: Sequence[Pool | Formula], judge: Judge) -> None:
        self.pools, self.judge = pools, judge


class Draft(Transaction):
    """The Scene that a ruleset is handed. Its methods are described in api/scene.py."""

    # Lines that wait for the ruleset's heading, and are said just before its roll.
    preamble: Sequence[Part] = ()
    # While a roll follows another, the line that began the first.
    followed_line: str | None = None

    def begin_roll(self) -> None:
        """Forget what was settled for the roll before, where one command makes several."""
        self.effect_dice.settled = {}
        self.followed_line = None

    def say_preamble(self) -> None:
        """Say any lines that are waiting in the `preamble`."""
        for line in self.preamble:
            self.say(line)
        self.preamble = ()

    def check_nobody_was_raised(self) -> None:
        """Refuse a player's command that has reversed a death, as `undo` or `amend` might."""
        if self.seat.is_gm:
            return
        for id, character in self.campaign.characters.items():
            was = self._original.characters.get(id)
            if was and was is not character and was.dead and not character.dead:
                raise Refusal(why_dead(self, was))

    def notice_healing(self) -> None:
        """Tell the rulesets of hit points that a hand edit has raised."""
        for id, character in self.campaign.characters.items():
            was = self._original.characters.get(id)
            if was and was.hp is not None and (character.hp or 0) > was.hp:
                with self.optionally_under(self.ruleset, "take note of the healing"):
                    before_healing(self, self.put(character.alive()), by_gm=True)

    def _run_common(self, verb: str, *words: str | Actor) -> None:
        """Do a common command's work for a ruleset, which has the game master's rights whoever typed."""
        seat, selected, was_for_ruleset = self.seat, self.selected, self.is_for_ruleset
        self.seat, self.selected, self.is_for_ruleset = HOST, None, True
        self._rosters = {}
        try:
            with kept_private(f"{self.ruleset.title} could not go on to {verb}. Ask the game master."):
                self.registry.run_common(self, verb, _spelled(words))
        finally:
            self.seat, self.selected, self.is_for_ruleset = seat, selected, was_for_ruleset
            self._rosters = {}

    # The Scene.

    @property
    def options(self) -> Tree:
        stored = self.campaign.options.get(self.ruleset.name)
        cache = self._options_cache
        if cache is None or cache.stored is not stored or cache.ruleset is not self.ruleset:
            values = read_fields(stored or {}, self.ruleset.options, None, self)
            cache = self._options_cache = ReadOptions(stored, self.ruleset, values)
        return cache.values

    @property
    def state(self) -> Tree:
        return read_fields(self.campaign.state.get(self.ruleset.name, {}), self.ruleset.state, None, self)

    @property
    def actors(self) -> Mapping[str, Actor]:
        return {id: Actor(self, id) for id in self.campaign.characters}

    def roll(
        self, pools: Sequence[Pool | Formula], judge: Judge, name: str = ""
    ) -> tuple[Result, list[Thrown]]:
        owners = [self.consult(pool.owner._character) for pool in pools if pool.owner]
        if self.counting:
            raise Reached(pools, judge)
        self.say_preamble()
        self.report.guarded |= any(owner.npc or owner.hidden for owner in owners)
        thrown = [self.throw(pool) for pool in pools]
        result = judge(*(pool.value for pool in thrown))
        if not isinstance(result.total, int | None) or not isinstance(result.outcome, str | None):
            raise TypeError("a Result's total is a whole number and its outcome is text")
        self._report_result(result, name or self.report.verb, owners)
        if owners and self.report.verb in self.ruleset._followed:
            self._note_landing(owners[0], thrown)
        return result, thrown

    def _note_landing(self, roller: Character, thrown: Sequence[Thrown]) -> None:
        """Keep in the memo what a roll that follows this one will need."""
        line = self.followed_line or self.report.again or ""
        landed: LandedRoll = {"line": line, "faces": [list(pool.faces) for pool in thrown]}
        added = self.effect_dice.settled.get(roller.id)
        if added:
            landed["added"] = dict(added)
        self.report.memo.setdefault("landed", {})[roller.id] = landed

    def _report_result(self, result: Result, roll_name: str, owners: Sequence[Character]) -> None:
        """Make a roll's result the entry's. It counts for the first of the pools' owners."""
        report = self.report
        outcome = result.outcome and clean(result.outcome)
        if owners:
            verdict = Verdict(roll_name, owners[0].id, owners[0].name, result.total, outcome)
            if report.masking and not report.actors:
                report.who = owners[0]  # A roll such as a duel's second names nobody on its line.
        else:
            verdict = Verdict(roll_name, total=result.total, outcome=outcome)
        report.verdicts.append(verdict)
        report.total, report.outcome = result.total, outcome
        self.record(result.details)

    def throw(self, pool: Pool | Formula, secret: bool = False) -> Thrown:
        private, reader = secret, None
        owner_id = pool.owner.id if pool.owner else None
        if pool.owner and not secret:
            owner = pool.owner._character
            private = owner.npc or owner.hidden
            if private and owner.seat:
                reader = reader_of(owner.seat)

        def draw(die: Die) -> Face:
            face = self.dice.draw(die, pool.key)
            self.report.add_face(die, face, pool.key, private, reader, owner_id)
            return face

        return pool._throw(self.dice, draw)

    def last_outcome(self, who: Actor, name: str) -> str | None:
        history = self.history
        for entry in history.standing(rolled_by(who.id, name)):
            if entry.rules != self.ruleset.name or entry.id in self.report.strikes:
                continue
            if not readable(entry, self.seat.reader, history.index):
                continue
            for verdict in entry.verdicts:
                if verdict.id == who.id and verdict.roll == name:
                    return verdict.outcome
        return None

    def say(self, *parts: Part) -> None:
        self.report.say(*parts)

    def record(self, details: Mapping[str, Any], outcome: str | None = None) -> None:
        plain = dict(details)
        for key, value in details.items():
            if isinstance(value, Actor):
                plain[key] = value._character.name
                if value._character.hidden:
                    self.report.hidden_details.append(key)
        if plain:
            self.report.details |= storable(plain)
        if outcome:
            self.report.outcome = clean(outcome)

    def tag(self, tag: str) -> None:
        self.report.tags.append(clean(tag))

    def offer(self, *words: str | Actor, label: Part = "") -> None:
        memo = self.report.memo
        memo.setdefault("offer", _spelled(words))
        kept = [_kept_in_offer(word) for word in words]
        memo.setdefault("offers", []).append({"words": kept, "label": text_of(render(label, GM))})

    def hurt(self, who: Actor, amount: int | Mapping[str, int], *, critical: bool = False) -> None:
        parts = amount if isinstance(amount, Mapping) else {"": amount}
        blow: Counter[str] = Counter()
        for kind, points in parts.items():
            blow[kind_in(kind, self.ruleset)] += max(0, index(points))
        wound(self, who._character, blow, critical=critical)

    def heal(self, who: Actor, amount: int) -> None:
        self.say(restore(self, who._character, max(0, index(amount))))

    def kill(self, who: Actor) -> None:
        character = who._character
        if character.dead:
            return
        hp = None if character.hp is None else 0
        character = self._store(replace(character.alive(), marked_dead=True, hp=hp, temp=0))
        self.update(calls=with_key(self.campaign.calls, who.id, None))
        with self.report.concerning(character):
            self.say(character, Span(" died", "bad"))

    def add_effect(self, who: Actor, name: str, settings: Mapping[str, str | int | Actor] = {}) -> None:
        keywords = [_as_keyword(key, value) for key, value in settings.items()]
        self._run_common("effect", in_quotes(who._character.name), in_quotes(name), *keywords)

    def clear_effect(self, who: Actor, name: str) -> None:
        effect = find(name, who.effects)
        if effect:
            self._run_common("clear", in_quotes(who._character.name), in_quotes(effect))

    def call_for(self, who: Actor, *words: str | Actor) -> None:
        waiting = self.campaign.calls.get(who.id)
        self._run_common("ask", in_quotes(who._character.name), *words)
        # Only one call can stand. A like one is the same call made again, unless a second blow brought it on.
        if waiting and (self.is_dealing_damage or waiting != self.campaign.calls.get(who.id)):
            self.report.say_to_gm(who, Span(f" had yet to roll {waiting}. Ask for that next.", "mixed"))
            self.offer("ask", who, waiting, label=(who, f" still owes {waiting}"))

    def withdraw_call(self, who: Actor, verb: str) -> None:
        called = self.campaign.calls.get(who.id, "").removeprefix(SECRET).split()
        if called and fold("".join(called[: len(verb.split())])) == fold(verb):
            self.update(calls=with_key(self.campaign.calls, who.id, None))

    @property
    def _clock_kind(self) -> AnyKind:
        return next(kind for kind in self.kinds if kind.key == "clocks")

    def clocks(self) -> Sequence[str]:
        kind = self._clock_kind
        reader = ONLOOKER if self.is_calling else self.seat.reader
        return [
            name for name, clock in kind.of(self.campaign).items() if is_among(reader, kind.audience(clock))
        ]

    def read_clock(self, name: str) -> tuple[int, int]:
        found = find(name, self.clocks())
        if not found:
            raise Refusal(f"There is no clock {cite(name)}. {advice(name, self.clocks())}")
        clock = self._clock_kind.of(self.campaign)[found]
        self.report.keep_among(self._clock_kind.audience(clock))
        return clock.get("filled", 0), clock["size"]

    def tick(self, name: str, amount: int) -> None:
        self.read_clock(name)
        self._run_common("tick", in_quotes(name), str(index(amount)))

    def use_secret(self) -> None:
        self.used_secrets |= not self.seat.is_gm
        self.report.guarded = True

    def draw(self, table: str) -> str:
        report, counting = self.report, self.counting
        outcome, details = report.outcome, dict(report.details)
        self.counting = False  # The odds that are wanted are those of the command's own roll.
        self._run_common("draw", in_quotes(table))
        drawn = report.outcome or ""
        report.outcome, report.details, self.counting = outcome, details, counting
        return drawn

    def set(self, who: Actor, field: str, value: Any) -> None:
        character = who._character
        if type(value) is int and any(effect.fields for effect in character.effects.values()):
            value = self._less_effects(character, field, value)
        self.set_base(who, field, value)

    def _less_effects(self, character: Character, field: str, value: int) -> int:
        """Return the number to store in a field, so that with what effects add it reads `value`."""
        base, now = self.stored_sheet(character), self.sheet_now(character)
        declared = field_named(field, self.ruleset.sheet)
        kind: Kind | None
        if declared:
            name, kind = declared.name, declared.kind
        else:
            name, kind = find(field, base) or field, self.ruleset.other_fields
        if name not in base or base[name] == now.get(name):
            return value
        return within(kind, value - (now[name] - base[name]))

    def set_base(self, who: Actor, field: str, value: Any) -> None:
        character, ruleset = who._character, self.ruleset
        declared = field_named(field, ruleset.sheet)
        if declared and declared.when_dead is not None and value == declared.when_dead:
            self.kill(who)
            return
        sheet = write_field(character.sheet(ruleset.name), ruleset.sheet, field, value)
        self.put(replace(character, extra=with_key(character.extra, ruleset.name, sheet)))

    def set_counter(self, who: Actor, name: str, value: int) -> None:
        character = who._character
        key = find(name, who.counters)
        if not key:
            raise Refusal(f"{who.name} has no counter {cite(name)}. {advice(name, who.counters)}")
        self.put(character.with_counter(key, character.counters[key].at(index(value))))

    def keep(self, key: str, value: Any) -> None:
        name, state = self.ruleset.name, self.campaign.state
        kept = write_field(state.get(name, {}), self.ruleset.state, key, value)
        self.update(state=with_key(state, name, kept))


def _spelled(words: Sequence[str | Actor]) -> str:
    """Join words into a line, with each character as their name."""
    return clean(" ".join(word if isinstance(word, str) else quote(word._character.name) for word in words))


def _as_keyword(key: str, value: str | int | Actor) -> str:
    if isinstance(value, Actor):
        return f"{quote(key)}={_spelled([value])}"
    return f"{quote(key)}={quote(str(value))}"


def _kept_in_offer(word: str | Actor) -> str | CharacterWord:
    """Return a word as an offer's memo keeps it."""
    if isinstance(word, str):
        return clean(word)
    return {"id": word.id}
