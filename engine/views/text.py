"""The table as plain text, for `tableside show`."""

from collections.abc import Callable

from engine.base.lines import text_of
from engine.views.records import records_text
from engine.views.table import CharacterView, EffectView, SheetView, TableView


def roles(character: CharacterView) -> list[str]:
    kind = "ally" if character.ally else "neutral" if character.neutral else "NPC"
    applies = {kind: character.npc, "hidden": character.hidden, "away": character.away}
    return [word for word in applies if applies[word]]


def points(character: CharacterView) -> str:
    if character.hp is None:
        return character.health or ""
    return f"{character.hp}/{character.max_hp}" + (f"+{character.temp}" if character.temp else "")


def effect_label(effect: EffectView) -> str:
    return f"{effect.name} ({effect.rounds})" if effect.rounds else effect.name


def show_text(view: TableView, sheet_of: Callable[[str], SheetView | None]) -> str:
    lines = [f"{view.name} · {view.title} · session {view.session}"]
    lines += [f"Scene: {view.scene}"] if view.scene else []
    lines += records_text(view.records)
    for character in view.characters:
        kind = f" ({', '.join(roles(character))})" if roles(character) else ""
        lines += ["", f"{character.name}{kind}  {points(character)}".rstrip()]
        sheet = sheet_of(character.key)
        details = (
            [
                ", ".join(f"{field.name} {field.value}" for field in sheet.fields),
                *records_text(sheet.records),
                *map(text_of, sheet.lines),
            ]
            if sheet
            else []
        )
        lines += [f"  {line}" for line in (*details, ", ".join(map(effect_label, character.effects))) if line]
    if view.fight:
        lines += ["", f"Fight, round {view.fight.round}"]
        for character, initiative, _ in view.fight.order:
            marker = ">" if character == view.fight.turn else " "
            number = f" {initiative:>3}" if view.fight.has_initiative else ""
            lines.append(f"{marker}{number} {character.name}")
    return "\n".join([*lines, *([""] if view.panel else []), *map(text_of, view.panel)])
