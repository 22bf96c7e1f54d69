"""`make docs`: writes the pages that come from the declarations, and the pictures of the screen."""

import asyncio
import os
import tempfile
from datetime import datetime
from html import escape
from itertools import groupby
from pathlib import Path

from engine.commands import common_commands
from engine.model.seats import HOST
from engine.parsing.usage import usage
from engine.plugins.registry import Registry
from tests.support import ROOT, Play
from tests.tui.terminals import InProcess
from tui.campaign_list import STARTER
from tui.rendering.key_names import key_names
from tui.rendering.theme import THEMES
from tui.state.bindings import BINDINGS, LINE_KEYS, SCOPES

COMMANDS = """# Commands

One language serves the command line, the forms, `tableside run` and SSH. `help COMMAND` explains each of a command's
arguments. `make docs` writes this page.

    verb [WHO] [ARGUMENT...] [key=value...] [flag...] [# note]

- On the screen, WHO can be left out: it is the name at the prompt.
- Where `WHO...` is allowed, so are `gob*`, `all`, `party` and `foes`. The last two leave out those who are
  `away`. `party` leaves out the dead, and so do all four where they say who rolls, fights, acts or rests.
- Case, accents and spaces do not matter: `goblin2` is Goblin 2. A name or a field can be cut short while it
  stays unique, and any whole word of a name will do. Quotes hold spaces.
- A flag is its name alone, in `set` too: `set foes away`. A keyword given twice is refused, unless it is a modifier
  or a list, which adds up.
- A command with dice takes the faces of [physical ones](dice.md#physical-dice) as `dice=`, and a roll takes a flat
  modifier as `mod=`. The tables leave these out.

A command is the game master's unless its section says otherwise.
"""

KEYS = """# Keys

Tab moves from the command line through the panes. The footer shows the keys of the one in focus, and they act on
the selected character or entry. [The screen](screen.md) has the forms, the journal and the mouse. The last column
is for [changing a key](#changing-keys-and-the-theme). `make docs` writes this page.
"""

SETTINGS = f"""## Changing keys and the theme

Write `config.toml` in your configuration folder: `~/.config/tableside/` on Linux,
`~/Library/Application Support/tableside/` on macOS, or `$XDG_CONFIG_HOME/tableside/` where that is set.
It applies to your own screen, and not to seats over SSH.

```toml
theme = "nord"
mouse = false

[keys]
undo = "f5"
hurt = ["h", "D"]
```

The themes are {", ".join(f"`{name}`" for name in THEMES)}. `terminal` uses your terminal's own 16 colours.
With `NO_COLOR` set there are none.

Your choice of a key stands if a later release finds a use for it. A key that works anywhere must be one that the
command line does not need, such as an F key or `ctrl+g`. Alt, `ctrl+shift`, `ctrl+h`, `ctrl+i`, `ctrl+j` and `ctrl+m`
are refused, because terminals do not deliver them reliably. tmux keeps `ctrl+b` for itself, and screen `ctrl+a`.
"""

# The sections of the page of keys, by the scopes that a key works in.
KEY_SECTIONS = {
    ("anywhere",): SCOPES["anywhere"],
    ("line",): SCOPES["line"],
    ("characters", "combat", "log"): "In any pane",
    ("characters", "combat"): "In the characters and combat panes",
    ("characters",): SCOPES["characters"],
    ("combat",): SCOPES["combat"],
    ("log",): SCOPES["log"],
}


def cell(text):
    return text.replace("|", "\\|")


def listed(commands):
    *others, last = [f"`{command.name}`" for command in commands]
    return f"{', '.join(others)} and {last}" if others else last


def who_may(commands):
    """Say which of a section's commands are not simply the game master's."""
    roles = {role: [it for it in commands if it.role == role] for role in ("watcher", "player", "gm", "host")}
    withheld = roles["gm"] + roles["host"]
    sentences = []
    if not withheld:
        sentences.append("Players may use these.")
    elif len(withheld) < len(roles["player"]):
        sentences.append(f"Players may use all but {listed(withheld)}.")
    elif roles["player"]:
        sentences.append(f"Players may use {listed(roles['player'])}.")
    if roles["watcher"]:
        sentences.append(f"Anyone may use {listed(roles['watcher'])}.")
    if roles["host"]:
        sentences.append(f"A seat over SSH lacks {listed(roles['host'])}.")
    return " ".join(sentences)


def command_row(command):
    typed = usage(command, HOST).replace(" [mod=N] [dice=FACES]", "").replace(" [dice=FACES]", "")
    return f"| `{cell(typed)}` | {cell(command.help)} |"


def commands_page():
    registry = Registry()
    sections = {
        title: list(commands)
        for title, commands in groupby(common_commands(), lambda command: command.family)
    }
    for source in registry.sources:
        if source.origin == "bundled":
            game = source.load()
            sections[f"[{game.title}]({game.name}.md)"] = game.commands
    lines = [COMMANDS]
    for title, commands in sections.items():
        lines += [f"## {title}", "", who_may(commands), "", "| Command | Does |", "|---|---|"]
        lines += [*map(command_row, commands), ""]
    return "\n".join(lines)


def keys_page():
    rows = {scopes: [] for scopes in KEY_SECTIONS}
    rows[("line",)] += [f"| `{keys}` | {help} |" for keys, help in LINE_KEYS]
    for key in BINDINGS:
        rows[key.scopes].append(f"| `{key_names(key.keys)}` | {key.help} | `{key.id}` |")
    lines = [KEYS]
    for scopes, title in KEY_SECTIONS.items():
        head = ["| Key | Does | Name |", "|---|---|---|"]
        if scopes == ("line",):
            head = ["| Key | Does |", "|---|---|"]
        lines += [f"## {title}", "", *head, *rows[scopes], ""]
    return "\n".join([*lines, SETTINGS])


PAGES = {"commands.md": commands_page, "keys.md": keys_page}

AMBUSH = (
    "add Orla hp=31 ac=16 str=16",
    "add Bram hp=24 ac=14 dex=16",
    "add Ogre npc hp=59 ac=11",
    "add Goblin npc hp=7 ac=15",
    "action Orla axe attack {target} str damage=1d12",
    "action Bram bow attack {target} dex damage=1d8",
    "action Ogre club attack {target} to-hit=6 damage=2d8+4",
    "fight start Orla=17 Bram=12 Goblin=9 Ogre=4",
)


def pictures(folder):
    """Play a scene on the real screen, and draw the cells that it wrote to its terminal: now, ahead and looking back."""
    play = Play.new(folder / "starter.toml", STARTER.read_text())
    play.game.clock = lambda: datetime.now().astimezone().replace(hour=20, minute=14, microsecond=0)
    for line in (
        "add Pirate npc brawn=1 hp=30",
        "fight start Mira=17 Bram=12 Pirate=9 Ila=4",
        "advantage Mira combat 2",
        "check Mira finesse spend dice=4,9,17 # swings across the deck",
        "next",
        "attack Bram Pirate brawn dice=6,11,15 damage-dice=8",
        "effect Pirate bleed rounds=2 hurt=2",
        "note The rope bridge is on fire",
    ):
        play(line)
    loop = asyncio.new_event_loop()
    terminal = InProcess(loop, play.game, size=(96, 24)).type("check Ila mind increased").shows("very good")
    drawn = {"screen.svg": svg(terminal.screen)}
    terminal.press("escape").run("hurt Pirate 30", "fight end", "sweep", "past 6").shows(
        "just after"
    ).settled()
    drawn["past.svg"] = svg(terminal.screen)
    terminal.close()
    clock = play.game.clock
    play = Play.new(folder / "ford.toml", "fifth")
    play.game.clock = clock
    for line in AMBUSH:
        play(line)
    terminal = InProcess(loop, play.game, size=(96, 24)).run("forecast runs=200")
    drawn["forecast.svg"] = svg(terminal.shows("200 fights.").hides("% done").settled().screen)
    terminal.close()
    loop.close()
    return drawn


def svg(screen, wide=9, tall=18):
    size = f'viewBox="0 0 {screen.columns * wide} {screen.lines * tall}"'
    font = 'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15"'
    grounds, texts = [], []
    for y in range(screen.lines):
        cells = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        for style, run in groupby(cells, key=lambda it: it[1]._replace(data="")):
            run = list(run)
            ink, ground = (style.bg, style.fg) if style.reverse else (style.fg, style.bg)
            grounds.append(
                f'<rect x="{run[0][0] * wide}" y="{y * tall}" width="{len(run) * wide}" height="{tall}" fill="#{ground}"/>'
            )
            if marks := [(x, it.data) for x, it in run if it.data.strip()]:
                looks = ' font-weight="bold"' * style.bold + ' font-style="italic"' * style.italics
                # Each character is placed by itself, so that the grid holds in any font.
                spans = "".join(f'<tspan x="{x * wide}">{escape(it)}</tspan>' for x, it in marks)
                texts.append(f'<text y="{y * tall + 14}" fill="#{ink}"{looks}>{spans}</text>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font} shape-rendering="crispEdges">'
    return "\n".join([head, *grounds, *texts, "</svg>", ""])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{kind}_HOME": scratch for kind in ("CONFIG", "DATA", "STATE")})
        for name, page in PAGES.items():
            (ROOT / "docs" / name).write_text(page())
        for name, picture in pictures(Path(scratch)).items():
            (ROOT / "docs" / name).write_text(picture)
