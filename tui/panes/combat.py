"""The combat pane: the order in a fight, and otherwise the scene. Clocks and the ruleset's panel go below."""

from collections.abc import Sequence

from engine.views.records import RecordView
from engine.views.table import CharacterView, Combatant, FightView
from engine.views.text import effect_label
from tui.panes.pane import Pane
from tui.panes.sheet import item_rows, record_rows
from tui.rendering.frame import framed
from tui.rendering.health import health, health_of_each, name_of
from tui.rendering.rows import Row, apart, clip, fit, flow, indented, styled, width_of, wrap
from tui.rendering.targets import clickable, target
from tui.state.groups import Group, fold_order, unfolded

# A combatant's or a crowd's own row, or with a Row, one of the effects below it.
_Line = tuple[Group, Row | None]


class CombatPane(Pane):
    """Outside a fight it is a single line, unless it has something to show."""

    def height_wanted(self, width: int) -> int:
        people = self.state.listed("combat")[:80]
        rows = sum(1 + len(_effects(character, width - 2)) for character in people)
        rows += len(self._extras(width - 2))
        if self.state.view.fight is None and not self.is_focused:
            return rows + 2 if rows else 1
        return rows + 2 if people else rows + 3

    def rows(self, width: int, height: int) -> list[Row]:
        fight, extras = self.state.view.fight, self._extras(width - 2)
        if fight is None:
            return self._at_peace(extras, width, height)
        room = height - 2
        extras = extras[: max(0, room // 3, room - len(fight.order))]
        rows, unseen = self._order(fight, width - 2, room - len(extras))
        foot = [(f"{unseen} more", "dim")] if unseen else []
        if fight.next:
            foot += [(" · next " if unseen else "next ", "dim"), (fight.next.name, "")]
        title, extent = self.titled(f"Combat · round {fight.round}"), self.state.viewports["combat"].extent
        return framed([*rows, *extras], width, height, title, self.is_focused, foot, extent)

    def _at_peace(self, extras: Sequence[Row], width: int, height: int) -> list[Row]:
        state = self.state
        scene = state.view.scene
        if height == 1:
            name = (
                (f"{scene} ", f"name {target('do', 'journal')}") if scene else ("Combat · no fight ", "dim")
            )
            return [fit([("╶─ ", "frame"), name], width - 1, "─", "frame")]
        rows = list(extras)
        if self.is_focused or not rows:
            how = f" {state.key_name('start-fight')} starts one." if state.may_use("fight start") else ""
            rows.append([(f" No fight.{how}", "dim")])
        viewport = state.viewports["combat"]
        shown = viewport.show(len(rows), height - 2)
        return framed(
            rows[shown.start :], width, height, scene or "Combat", self.is_focused, (), viewport.extent
        )

    def _order(self, fight: FightView, width: int, room: int) -> tuple[list[Row], int]:
        """Return the rows in view, and how many combatants are out of it. Only those in view are drawn."""
        state, viewport = self.state, self.state.viewports["combat"]
        lines = self._lines(fight, width, room)
        followed = state.selected if self.is_focused else fight.turn
        own = [y for y, (group, _) in enumerate(lines) if followed in group.members]
        # Away from the keys, what matters is who comes after the turn; at them, the selection's neighbours.
        wanted = (own[-1] + (1 if self.is_focused else room), own[0]) if own else ()
        in_view = [lines[y] for y in viewport.show(len(lines), room, *wanted)]
        if (
            fight.turn
            and room > 1
            and not any(row is None and fight.turn in group.members for group, row in in_view)
        ):
            # Whoever acts now is never out of sight. They take the row that is furthest from the selection.
            is_top_followed = bool(in_view) and followed in in_view[0][0].members
            kept = in_view if len(in_view) < room else in_view[:-1] if is_top_followed else in_view[1:]
            in_view = [(Group([fight.turn]), None), *kept]
        places = {combatant.character.key: combatant for combatant in fight.order}
        with_effects = {group.members[0].key for group, row in lines if row}
        rows = []
        for group, effects in in_view:
            first = places[group.members[0].key]
            if effects:
                row = fit(effects, width)
            elif group.is_folded:
                row = _crowd_row(group, _initiative(fight, first), width)
            else:
                row = self._row(fight, first, width, first.character.key not in with_effects)
            rows.append(clickable(row, "character", first.character.key))
        return rows, len(fight.order) - sum(len(group.members) for group, row in in_view if row is None)

    def _lines(self, fight: FightView, width: int, room: int) -> list[_Line]:
        """If all do not fit, copies fold, and only those of the moment have rows for their effects."""
        listed = self.state.listed("combat")

        def with_effects(groups: Sequence[Group], keys: set[str] | None) -> list[_Line]:
            lines: list[_Line] = []
            for group in groups:
                lines.append((group, None))
                if keys is None or group.members[0].key in keys:
                    lines += [(group, row) for row in _effects(group.members[0], width)]
            return lines

        if len(listed) <= room and len(lines := with_effects(unfolded(listed), None)) <= room:
            return lines
        chosen = self.state.selected if self.is_focused else None
        of_the_moment = {character.key for character in (fight.turn, fight.next, chosen) if character}
        groups = unfolded(listed) if self.state.narrowing["combat"] else fold_order(listed, of_the_moment)
        lines = with_effects(groups, None)
        return lines if len(lines) <= room else with_effects(groups, of_the_moment)

    def _row(self, fight: FightView, combatant: Combatant, width: int, name_effects: bool) -> Row:
        character = combatant.character
        is_up = character == fight.turn
        mark = ">" if is_up else "·" if character == fight.next else " "
        name = [(text, "focus" if is_up else style) for text, style in name_of(character)]
        left = [(mark, "focus"), _initiative(fight, combatant), *name]
        right = [(" ", ""), *health(character, 0 if width < 36 else 8, 5), (" ", "")]
        if (
            not character.state
            and (badge := combatant.badge())
            and width_of([*left, *right]) + len(badge) < width + 4
        ):
            right = [(f" {badge}", "kept"), *right]
        if name_effects and character.effects:
            names = [(f" {effect.name}", "mixed") for effect in character.effects]
            left += clip(names, width - width_of([*left, *right]))
        chosen = self.is_focused and character.key == self.state.client.selected
        return styled(apart(left, right, width), "selected" if chosen else "")

    def _extras(self, width: int) -> list[Row]:
        view = self.state.view
        calls = view.calls if self.state.client.seat.is_gm else ()
        lines: list[Row] = [*view.panel, *([("Asked: ", "dim"), (call.text, "")] for call in calls)]
        rows = [row for line in lines for row in wrap(line, width - 1, hang=2)]
        stash = [] if view.fight else item_rows("Stash: ", view.stash, width - 2)[:2]
        clocks = [_clock_row(clock, width - 2) for clock in view.records.get("clocks", ())]
        return indented([*clocks, *rows, *stash, *record_rows(view.records, width - 2)])


def _clock_row(clock: RecordView, width: int) -> Row:
    filled, size = clock.values["filled"], clock.values["size"]
    name = [
        (clock.name, "dim" if clock.values["hidden"] else ""),
        (" hidden" if clock.values["hidden"] else "", "dim"),
    ]
    tone, fraction = "bad" if filled == size else "kept", (f" {filled}/{size}", "dim")
    drawn = min(size, 12, max(4, width - 18))
    # Where there are too many to draw, the last segment fills only with the clock, and the first at once.
    full = drawn if filled == size else min(drawn - 1, -(-filled * drawn // size))
    return apart(name, [(" " + "●" * full, tone), ("○" * (drawn - full), "dim"), fraction], width)


def _initiative(fight: FightView, combatant: Combatant) -> tuple[str, str]:
    return f"{combatant.initiative:>3} " if fight.has_initiative else " ", "dim"


def _crowd_row(crowd: Group, initiative: tuple[str, str], width: int) -> Row:
    left = [(" ", ""), initiative, (crowd.name, "label"), (f" ×{len(crowd.members)}", "dim")]
    return apart(left, [*health_of_each(crowd.members, max(6, width - width_of(left) - 1)), (" ", "")], width)


def _effects(character: CharacterView, width: int) -> list[Row]:
    labels = ([(effect_label(effect), "mixed")] for effect in character.effects)
    return indented(flow(labels, width - 6), 6)
