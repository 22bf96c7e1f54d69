"""The combat pane: the order, who is up and who is next, and what the ruleset keeps track of."""

from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.base.text import quote
from engine.views.table import CharacterView, Combatant, FightView
from engine.views.text import effect_label
from tui.panes.characters import health, name_of
from tui.rendering.rows import Row, apart, flow, framed, styled, width_of, window, wrap

if TYPE_CHECKING:
    from tui.state.screen_state import Desk


class CombatPane:
    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self._top = 0

    @property
    def listed(self) -> list[CharacterView]:
        fight = self._desk.view.fight
        return [combatant.character for combatant in fight.order] if fight else []

    def reorder(self, steps: int) -> None:
        listed, selected = self.listed, self._desk.selected
        if selected is None or selected not in listed:
            raise Refusal("Select someone who is in the fight.")
        if 0 <= (at := listed.index(selected) + steps) < len(listed):
            self._desk.run(
                f"reorder {quote(selected.name)} {'before' if steps < 0 else 'after'} {quote(listed[at].name)}"
            )

    def height_wanted(self, width: int) -> int:
        people = sum(1 + len(_effects(character, width - 2)) for character in self.listed[:60])
        return 2 + max(1, people) + len(self._extras(width - 2))

    def draw(self, width: int, height: int) -> list[Row]:
        desk, fight, focused = self._desk, self._desk.view.fight, self._desk.focus == "combat"
        extras = self._extras(width - 2)
        if fight is None:
            hint = "" if not desk.client.seat.is_gm else " s starts one." if focused else " Type fight start."
            rows = [[(f" No fight.{hint}", "dim")], *extras]
            return framed(rows, width, height, "Combat", focused)
        extras = extras[: max(0, (height - 2) // 2)]
        rows, unseen = self._order(fight, width - 2, height - 2 - len(extras))
        foot = (
            [(f"{unseen} more · " if unseen else "", "dim"), ("next ", "dim"), (fight.next.name, "")]
            if fight.next
            else ()
        )
        return framed([*rows, *extras], width, height, f"Combat · round {fight.round}", focused, foot)

    def _order(self, fight: FightView, width: int, room: int) -> tuple[list[Row], int]:
        """Return the rows in view, and how many combatants are out of it. Only those in view are drawn."""
        desk = self._desk
        lines = [
            (at, effects)
            for at, it in enumerate(fight.order)
            for effects in (None, *_effects(it.character, width))
        ]
        followed = desk.selected if desk.focus == "combat" else fight.turn
        own = [y for y, (at, _) in enumerate(lines) if fight.order[at].character == followed] or [0]
        top = window(len(lines), room, own[-1] + 1, self._top).start
        shown = window(len(lines), room, own[0], top)
        self._top = shown.start
        rows = [lines[y][1] or self._row(fight, fight.order[lines[y][0]], width) for y in shown]
        return rows, len(fight.order) - sum(lines[y][1] is None for y in shown)

    def _row(self, fight: FightView, combatant: Combatant, width: int) -> Row:
        character, desk = combatant.character, self._desk
        up = character == fight.turn
        name = [(text, "focus" if up else style) for text, style in name_of(character)]
        left = [
            (">" if up else "·" if character == fight.next else " ", "focus"),
            (f"{combatant.initiative:>3} ", "dim"),
            *name,
        ]
        right = [(" ", ""), *health(character, 0 if width < 36 else 8, 5), (" ", "")]
        if (badge := combatant.badge()) and width_of([*left, *right]) + len(badge) < width + 4:
            right = [(f" {badge}", "kept"), *right]
        chosen = desk.focus == "combat" and character.key == desk.client.selected
        return styled(apart(left, right, width), "selected" if chosen else "")

    def _extras(self, width: int) -> list[Row]:
        view = self._desk.view
        calls = [[("Asked: ", "dim"), (call.text, "")] for call in view.calls if self._desk.client.seat.is_gm]
        return [[(" ", ""), *row] for line in (*view.panel, *calls) for row in wrap(line, width - 1, hang=2)]


def _effects(character: CharacterView, width: int) -> list[Row]:
    labels = ([(effect_label(effect), "mixed")] for effect in character.effects)
    return [[(" " * 6, ""), *row] for row in flow(labels, width - 6)]
