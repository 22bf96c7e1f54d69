"""The combat pane: the order in a fight, and otherwise the scene. Clocks and the ruleset's panel go below."""

from collections.abc import Collection, Sequence
from math import ceil
from typing import NamedTuple

from engine.base.text import listing, quote
from engine.views.groups import CharacterGroup, fold_order, unfolded
from engine.views.records import RecordView
from engine.views.table import CallView, CharacterView, Combatant, FightView
from engine.views.text import effect_label
from tui.panes.acting import acting_rows
from tui.panes.pane import Pane
from tui.panes.sheet import item_rows, record_rows
from tui.rendering.frame import framed
from tui.rendering.health import absent_row, health, name_of, with_health_of_each
from tui.rendering.marks import with_changes
from tui.rendering.rows import Row, Run, apart, clip, fit, flow, indented, rule, styled_if, width_of, wrap
from tui.rendering.targets import clickable, target


class _OrderLine(NamedTuple):
    """A row of the order: that of a combatant or a crowd, or with `effects`, one of the rows below it."""

    group: CharacterGroup
    effects: Row | None = None


class CombatPane(Pane):
    """Shows the order of a fight. Outside one it is a single line, unless it has something to show."""

    def height_wanted(self, width: int) -> int:
        """Return the height at which all but the `acting_rows` would show, with the frame."""
        combatants, dead = self._combatants()
        rows = sum(1 + len(_effect_rows(character, width - 2)) for character in combatants[:80])
        rows += len(dead) + len(self._extras(width - 2))
        is_idle = self.state.table.view.fight is None and not self.is_focused
        if is_idle and not rows:
            return 1
        if not is_idle and not combatants and not dead:
            rows += 1  # To say that there is no fight.
        return rows + 2

    def acting_rows(self, width: int) -> list[Row]:
        """Return the effects and actions of whoever has the turn, which show if there is height to spare."""
        state = self.state
        turn = state.table.view.turn
        if turn is None:
            return []
        rows = acting_rows(turn, state.table.sheet(turn), width, state.can_follow)
        if rows and self._extras(width):
            rows.append(rule((), width))
        return rows

    def rows(self, width: int, height: int) -> list[Row]:
        fight = self.state.table.view.fight
        extras = self._extras(width - 2)
        if fight is None:
            return self._outside_a_fight(extras, width, height)
        room = height - 2
        extras = extras[: max(0, room // 3, room - len(fight.order))]
        rows, unseen = self._order(fight, width - 2, room - len(extras))
        spare = room - len(rows) - len(extras)
        if spare > 1:
            rows += self.acting_rows(width - 2)[:spare]
        title = self.titled(f"Combat · round {fight.round}")
        extent = self.state.viewports["combat"].extent
        return framed([*rows, *extras], width, height, title, self.is_focused, _foot(fight, unseen), extent)

    def _outside_a_fight(self, extras: Sequence[Row], width: int, height: int) -> list[Row]:
        state = self.state
        scene = state.table.view.scene
        if height == 1:
            name = (f"{self._no_fight} ", "dim")
            if scene:
                name = (f"{scene} ", f"name {target('do', 'journal')}")
            return [fit([("╶─ ", "frame"), name], width - 1, "─", "frame")]
        rows = list(extras)
        if self.is_focused or not rows:
            rows.append([(f" {self._no_fight}", "dim")])
        viewport = state.viewports["combat"]
        shown = viewport.show(len(rows), height - 2)
        title = scene or self._title_of_extras()
        return framed(rows[shown.start :], width, height, title, self.is_focused, extent=viewport.extent)

    @property
    def _no_fight(self) -> str:
        if self.state.may_use("fight start") and not self.state.table.past:
            return "No fight. Type fight start"
        return "No fight"

    def _title_of_extras(self) -> str:
        """Return a title that says what the pane holds when there is no fight and no scene."""
        view = self.state.table.view
        kinds = [kind for kind, records in view.records.items() if records]
        if view.next_due:
            kinds.append("agenda")
        if view.panel or not kinds or len(kinds) > 2:
            return "On the table"
        return listing(sorted(kinds), "and").capitalize()

    def _order(self, fight: FightView, width: int, room: int) -> tuple[list[Row], int]:
        """Return the rows in view, and how many combatants are out of it. Only those in view are drawn."""
        listed, dead = self._combatants()
        lines = self._lines(fight, listed, width, room - len(dead)) + dead
        in_view = self._lines_in_view(fight, lines, room)
        combatants = {combatant.character.key: combatant for combatant in fight.order}
        with_effect_rows = {line.group.members[0].key for line in lines if line.effects}
        rows = []
        for group, effects in in_view:
            key = group.members[0].key
            if effects:
                row = fit(effects, width)
            elif group.absence:
                rows.append(fit(absent_row(group.members, group.absence, width), width))
                continue
            elif group.is_folded:
                row = _crowd_row(group, _initiative(fight, combatants[key]), width)
            else:
                row = self._row(fight, combatants[key], width, names_effects=key not in with_effect_rows)
            rows.append(clickable(self.with_changed_names(row, group), "character", key))
        seen = sum(len(line.group.members) for line in in_view if line.effects is None)
        return rows, len(fight.order) - seen

    def _lines_in_view(self, fight: FightView, lines: Sequence[_OrderLine], room: int) -> list[_OrderLine]:
        """Choose the lines to show: those around the selection if the pane has focus, or else from the turn on."""
        if self.is_focused:
            followed, rows_after = self.state.table.selected, 1
        else:
            followed, rows_after = fight.turn, room
        followed_rows = [y for y, line in enumerate(lines) if followed in line.group.members]
        wanted = []
        if followed_rows:
            wanted = [followed_rows[-1] + rows_after, followed_rows[0]]
        in_view = [lines[y] for y in self.state.viewports["combat"].show(len(lines), room, *wanted)]

        shows_turn = any(line.effects is None and fight.turn in line.group.members for line in in_view)
        if shows_turn or not fight.turn or room <= 1:
            return in_view
        # Whoever acts now is never out of sight. The row that is furthest from the selection makes way.
        if len(in_view) == room:
            if followed in in_view[0].group.members:
                del in_view[-1]
            else:
                del in_view[0]
        return [_OrderLine(CharacterGroup([fight.turn])), *in_view]

    def _combatants(self) -> tuple[list[CharacterView], list[_OrderLine]]:
        """Return those who have a place in the order as it is drawn, and the one line below it for the dead.

        One who is dead keeps their place while they have the turn or are selected here.
        """
        state = self.state
        listed = list(state.listed("combat"))
        if state.narrowing["combat"] or state.zoomed == "combat":
            return listed, []
        in_place = [state.table.view.turn]
        if self.is_focused:
            in_place.append(state.table.selected)
        dead = [character for character in listed if character.dead and character not in in_place]
        if not dead:
            return listed, []
        others = [character for character in listed if not character.dead or character in in_place]
        return others, [_OrderLine(CharacterGroup(dead, "dead"))]

    def _lines(
        self, fight: FightView, listed: Sequence[CharacterView], width: int, room: int
    ) -> list[_OrderLine]:
        """Return the order, shortened by steps until it fits.

        First copies are folded. Then effects get rows only for the turn, the next and the selection.
        """
        groups = unfolded(listed)
        if len(listed) <= room:
            lines = _with_effects(groups, width)
            if len(lines) <= room:
                return lines
        prominent = [fight.turn, fight.next]
        if self.is_focused:
            prominent.append(self.state.table.selected)
        prominent_keys = {character.key for character in prominent if character}
        if not self.state.narrowing["combat"]:
            groups = fold_order(listed, prominent_keys)
        lines = _with_effects(groups, width)
        if len(lines) <= room:
            return lines
        return _with_effects(groups, width, only=prominent_keys)

    def _row(self, fight: FightView, combatant: Combatant, width: int, names_effects: bool) -> Row:
        character = combatant.character
        mark, name = " ", name_of(character)
        if character == fight.turn:
            mark, name = ">", [(text, "focus") for text, _ in name]
        elif character == fight.next:
            mark = "·"
        is_new_turn = character == fight.turn and "turn" in self.state.table.shown.changed
        left = [(mark, "changed" if is_new_turn else "focus"), _initiative(fight, combatant), *name]
        right = [(" ", ""), *health(character, bar=0 if width < 36 else 8, digits=5), (" ", "")]
        if not character.state:
            badge = combatant.badge()
            if badge and width_of([*left, *right]) + len(badge) < width + _cells_to_spare(character.name):
                right.insert(0, (f" {badge}", "kept"))
        if names_effects and character.effects:
            effect_names = [(f" {effect.name}", "mixed") for effect in character.effects]
            left += clip(effect_names, width - width_of([*left, *right]))
        is_selected = self.is_focused and character == self.state.table.selected
        return styled_if(is_selected, apart(left, right, width), "selected")

    def _extras(self, width: int) -> list[Row]:
        """Return what goes below the order: clocks, what is next due, the ruleset's panel, calls and records."""
        view = self.state.table.view
        rows = [_clock_row(clock, width - 2) for clock in view.records.get("clocks", ())]
        if view.next_due:
            rows.append(
                apart([(view.next_due.command, "dim")], [(f" {view.next_due.when}", "kept")], width - 2)
            )
        lines: list[Row] = list(view.panel)
        if self.state.client.seat.is_gm:
            lines += [[("Asked: ", "dim"), (text, "")] for text in _joined_calls(view.calls)]
        for line in lines:
            rows += wrap(line, width - 1, hang=2)
        if not view.fight:
            rows += item_rows("Stash: ", view.stash, width - 2)[:2]
        rows += record_rows(view.records, width - 2)
        return indented(with_changes(row, self.state.table.shown.changed) for row in rows)


def _cells_to_spare(name: str) -> int:
    """Return how much of a name may be cut to make room for a badge. One that ends in a number gives up little."""
    if name[-1:].isdigit():
        return 4
    return max(4, len(name) - 8)


def _foot(fight: FightView, unseen: int) -> Row:
    """Return the note on the frame's lower edge: how many are out of view, and who is next."""
    foot = []
    if unseen:
        foot.append((f"{unseen} more", "dim"))
    if unseen and fight.next:
        foot.append((" · ", "dim"))
    if fight.next:
        foot += [("next ", "dim"), (fight.next.name, "")]
    return foot


def _with_effects(
    groups: Sequence[CharacterGroup], width: int, only: Collection[str] | None = None
) -> list[_OrderLine]:
    """Return a line for each group, followed by lines for its effects: all, or `only` those of some keys."""
    lines = []
    for group in groups:
        lines.append(_OrderLine(group))
        if only is None or group.members[0].key in only:
            lines += [_OrderLine(group, row) for row in _effect_rows(group.members[0], width)]
    return lines


def _clock_row(clock: RecordView, width: int) -> Row:
    filled, size = clock.values["filled"], clock.values["size"]
    name = [(clock.name, "")]
    if clock.values["hidden"]:
        name = [(clock.name, "dim"), (" hidden", "dim")]
    segments = min(size, 12, max(4, width - 18))
    if filled == size:
        full, tone = segments, "bad"
    else:
        # Where there are too many to draw, the first fills at once, and the last only with the clock.
        full, tone = min(segments - 1, ceil(filled * segments / size)), "kept"
    dial = [(" " + "●" * full, tone), ("○" * (segments - full), "dim"), (f" {filled}/{size}", "dim")]
    return apart(name, dial, width)


def _initiative(fight: FightView, combatant: Combatant) -> Run:
    if fight.has_initiative:
        width = max(3, *(len(str(other.initiative)) for other in fight.order))
        return f"{combatant.initiative:>{width}} ", "dim"
    return " ", "dim"


def _joined_calls(calls: Sequence[CallView]) -> list[str]:
    """Return the text of each call. Those that differ only in who is asked become one, with all the names."""
    names: dict[tuple[str, str], str] = {}
    for call in calls:
        before, name, after = call.text.partition(f" {quote(call.character.name)}")
        names[before, after] = names.get((before, after), "") + name
    return [before + asked + after for (before, after), asked in names.items()]


def _crowd_row(crowd: CharacterGroup, initiative: Run, width: int) -> Row:
    left = [(" ", ""), initiative, (crowd.name, "label"), (f" ×{len(crowd.members)}", "dim")]
    return with_health_of_each(left, crowd.members, width)


def _effect_rows(character: CharacterView, width: int) -> list[Row]:
    labels = ([(effect_label(effect), "mixed")] for effect in character.effects)
    return indented(flow(labels, width - 6), 6)
