"""The characters and the fight, as one seat may see them."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from engine.api.scene import Part
from engine.base.errors import Refusal
from engine.base.lines import Span, Spans, text_of
from engine.base.text import clean, quote
from engine.commands.calls import show_call
from engine.commands.effects import doings
from engine.model import order
from engine.model.calendar import WorldDate, date_in
from engine.model.campaign import Character, Effect, Fight
from engine.model.links import as_labels
from engine.model.seats import knows
from engine.pages.journal import linked
from engine.runtime.draft import Draft
from engine.runtime.report import render
from engine.storage.history.index import Session
from engine.views.agenda import DueView, time_left, view_next_due
from engine.views.belongings import ActionView, CounterView, ItemView, view_actions, view_counters, view_items
from engine.views.fields import FieldView, fields_in_order, view_fields
from engine.views.follow_ups import view_follow_ups
from engine.views.offers import OfferView, view_offers
from engine.views.records import Records, view_records


class EffectView(NamedTuple):
    """An effect. One that is a condition of the ruleset has its `help`, and may have a `value`."""

    name: str
    rounds: int | None
    doings: Sequence[str]
    value: int | None = None
    help: str = ""
    time_left: str | None = None


class CharacterView(NamedTuple):
    """A character as one seat sees them. What the seat may not know is None.

    `key` lasts through a renaming, and gives no old name away.
    `crowd` is the name that numbered copies share. `state` is the ruleset's word on one who is down.
    """

    key: str
    name: str
    npc: bool
    ally: bool
    neutral: bool
    at: str | None
    hidden: bool
    away: bool
    player: str | None
    mine: bool
    hp: int | None
    max_hp: int | None
    temp: int | None
    health: str | None
    effects: Sequence[EffectView]
    crowd: str | None = None
    state: str | None = None
    dead: bool = False


class Combatant(NamedTuple):
    """Someone in a fight. `badge` gives what the ruleset puts beside their name, and reads their sheet only when called."""

    character: CharacterView
    initiative: float | str  # Where the order is dealt, their card.
    badge: Callable[[], str]


class FightView(NamedTuple):
    """A fight, with whose `turn` it is and who is `next`, among those whom the seat sees."""

    round: int
    turn: CharacterView | None
    next: CharacterView | None
    order: Sequence[Combatant]
    has_initiative: bool = True


class CallView(NamedTuple):
    """A roll that is called for. Its `id` is made of what the seat is shown, so it outlasts a restart."""

    character: CharacterView
    text: str
    id: str

    @property
    def answer(self) -> str:
        return f"answer {quote(self.character.name)}"


class TableView(NamedTuple):
    """All that a main screen shows but the log. `title` and `panel` are the ruleset's; `present` lists seats."""

    name: str
    rules: str
    title: str
    other_rulesets: Sequence[str]
    session: int
    session_title: str
    characters: Sequence[CharacterView]
    fight: FightView | None
    panel: Sequence[Spans]
    calls: Sequence[CallView]
    present: Sequence[str]
    trouble: str | None
    scene: str
    records: Records
    stash: Sequence[ItemView]
    offers: Sequence[OfferView]
    date: WorldDate | None = None
    next_due: DueView | None = None

    @property
    def turn(self) -> CharacterView | None:
        return self.fight.turn if self.fight else None


class SheetView(NamedTuple):
    """A sheet. Its `lines` are those `described` by the ruleset, and then the notes.

    One that takes fields of any name has `other_field_choices`, which are empty if their values are typed.
    """

    fields: Sequence[FieldView]
    lines: Sequence[Spans]
    records: Records
    items: Sequence[ItemView]
    counters: Sequence[CounterView]
    actions: Sequence[ActionView]
    described: Sequence[Spans]
    notes: str
    private: str
    other_field_choices: Sequence[str] | None


def key_of(character: Character) -> str:
    """Return the `key` of a character's view."""
    return _key(character.id)


@lru_cache(maxsize=4096)
def _key(id: str) -> str:
    return hashlib.blake2s(id.encode(), digest_size=8).hexdigest()


def view_table(draft: Draft, name: str, trouble: str | None, past_session: int | None = None) -> TableView:
    """Return the table as the draft's seat sees it. `name` is the campaign's; `trouble` is why its file is behind.

    A draft of an earlier state comes with its `past_session`. Nothing is on offer in it.
    """
    seat, campaign = draft.seat, draft.campaign
    views = {id: _view_character(draft, who) for id, who in campaign.characters.items() if seat.sees(who)}
    calls = [
        _view_call(draft, views[id], id, line)
        for id, line in campaign.calls.items()
        if draft.controls(campaign.characters[id])
    ]
    if trouble and not seat.is_gm:
        trouble = "The game master's file is not up to date."
    session = Session(0, past_session, "") if past_session else draft.history.index.session
    return TableView(
        name=name,
        rules=campaign.rules,
        title=clean(draft.ruleset.title),
        other_rulesets=[name for name in draft.registry.names if name != campaign.rules and seat.is_gm],
        session=session.number,
        session_title=session.title,
        characters=list(views.values()),
        fight=_view_fight(draft, campaign.fight, views) if campaign.fight else None,
        panel=_drawn(draft, lambda: draft.ruleset.panel(draft)),
        calls=calls,
        scene=campaign.scene,
        records=view_records(draft),
        stash=view_items(draft, "stash"),
        offers=() if past_session else [*view_offers(draft), *view_follow_ups(draft)],
        present=list(dict.fromkeys(seated.name for seated in draft.present)),
        trouble=trouble,
        date=date_in(campaign),
        next_due=view_next_due(draft),
    )


def _view_call(draft: Draft, character: CharacterView, id: str, line: str) -> CallView:
    text = text_of(render(show_call(draft, line), draft.seat.reader))
    return CallView(character, as_labels(text), _key(f"{id} {text}"))


def view_sheet(draft: Draft, character: Character) -> SheetView | None:
    """Return a character's sheet, or None if this seat may not know it."""
    if not knows(draft.seat.reader, character):
        return None
    fields: list[FieldView] = []

    def describe() -> Sequence[Part]:
        fields.extend(view_fields(draft, character))  # A plugin may fail in this too.
        return draft.ruleset.describe(draft, draft.actor(character))

    described = _drawn(draft, describe)
    notes, private = linked(draft, character.notes), ""
    if draft.controls(character):
        private = linked(draft, character.private)
    lines = [*described, *_notes(notes), *((Span("Private: ", "dim"), *line) for line in _notes(private))]
    return SheetView(
        fields=fields,
        lines=lines,
        records=view_records(draft, character),
        items=view_items(draft, character),
        counters=view_counters(draft, character),
        actions=view_actions(draft, character),
        described=described,
        notes=notes,
        private=private,
        other_field_choices=_other_field_choices(draft),
    )


def _other_field_choices(draft: Draft) -> Sequence[str] | None:
    kind = draft.ruleset.other_fields
    if kind is None:
        return None
    return kind.choices(draft, {})


def _notes(text: str) -> list[Spans]:
    return [(Span(clean(line), "note"),) for line in text.splitlines() if line.strip()]


def _view_character(draft: Draft, character: Character) -> CharacterView:
    known = knows(draft.seat.reader, character)
    hp = max_hp = temp = None
    if known:
        hp, max_hp, temp = character.hp, character.max_hp, character.temp
    return CharacterView(
        key=key_of(character),
        name=character.name,
        npc=character.npc,
        ally=character.ally,
        neutral=character.neutral,
        at=(character.at or None) if draft.seat.is_gm else None,
        hidden=character.hidden,
        away=character.away,
        player=character.seat,
        mine=draft.seat.plays(character),
        hp=hp,
        max_hp=max_hp,
        temp=temp,
        health=character.health,
        effects=[_view_effect(draft, name, effect, known) for name, effect in character.effects.items()],
        crowd=order.copied_name(character.name),
        state=_state_when_down(draft, character),
        dead=character.dead,
    )


def _view_effect(draft: Draft, name: str, effect: Effect, is_sheet_known: bool) -> EffectView:
    view = EffectView(clean(name), effect.rounds, (), time_left=time_left(draft, effect))
    if is_sheet_known:
        view = view._replace(doings=[clean(doing) for doing in doings(effect)])
    condition = draft.ruleset._condition(name)
    if condition:
        view = view._replace(value=effect.value if condition.most else None, help=clean(condition.help))
    return view


def _view_fight(draft: Draft, fight: Fight, views: dict[str, CharacterView]) -> FightView:
    characters = draft.campaign.characters
    turn, round = fight.turn, fight.round
    if turn not in views:  # It is a hidden character's turn.
        turn, round = fight.shown or ("", round)
    coming = (
        place.id for place in order.coming(fight) if place.id in views and order.can_act(place, characters)
    )
    places = [place for place in fight.order if not place.gone and place.id in views]
    ruleset = draft.fight_ruleset
    return FightView(
        round=round,
        turn=views.get(turn) if turn in fight.present else None,
        next=views.get(next(coming, "")),
        order=[
            Combatant(
                views[place.id],
                ruleset._card_for(place.initiative) or place.initiative,
                partial(_beside_name, draft, characters[place.id]),
            )
            for place in places
        ],
        has_initiative=ruleset.has_initiative,
    )


def _state_when_down(draft: Draft, character: Character) -> str | None:
    """Return a character's badge only if being down changed it. Death is the same under all rules."""
    if character.dead:
        return "dead"
    if not character.down:
        return None
    badge = _badge(draft, character)
    if not badge:
        return None
    scratch = draft.scratch()
    standing = scratch.put(replace(character, hp=1))
    if badge == _badge(scratch, standing):
        return None
    return badge


def _beside_name(draft: Draft, character: Character) -> str:
    """Return a combatant's badge, after the fields that stand in the order while they are up."""
    words = []
    if knows(draft.seat.reader, character) and not character.down:
        with suppress(Refusal), draft.under(draft.ruleset):  # Their sheet shows the cause.
            words = fields_in_order(draft, character)
    return clean(" ".join([*words, _badge(draft, character)]).strip())


def _badge(draft: Draft, character: Character) -> str:
    """Return the ruleset's word on a character, if this seat may know their sheet."""
    if not knows(draft.seat.reader, character):
        return ""
    lines = _drawn(draft, lambda: [draft.ruleset.badge(draft, draft.actor(character))])
    return "".join(map(text_of, lines))


def _drawn(draft: Draft, hook: Callable[[], Sequence[Part]]) -> list[Spans]:
    """Render what a plugin adds to a pane. If it fails, the pane says so and play goes on."""
    try:
        with draft.under(draft.ruleset):
            lines = [render(part, draft.seat.reader) for part in hook()]
    except Refusal as refusal:
        if draft.seat.is_gm:
            return [(Span(clean(str(refusal)), "bad"),)]
        return []
    return [line for line in lines if line]
