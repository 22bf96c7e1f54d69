"""Carries out the commands that reach the host's files, which no draft can."""

import os
from collections.abc import Callable, Mapping
from functools import partial

from engine.api.kinds import Args
from engine.app.game import Game
from engine.app.versions import merge_versions
from engine.base.folders import typed_path
from engine.base.lines import Span
from engine.base.text import count, find
from engine.log.filters import Query, filters_in
from engine.log.format_names import LOG_FORMATS
from engine.log.replies import Job, Progress, Reply
from engine.model.seats import HOST

_FORMAT_BY_ENDING = {"markdown": "md", "jsonl": "json"}


def _save(game: Game, args: Args) -> Reply:
    if args["file"]:
        copy = game.store.copy_to(typed_path(args["file"]))
        return _reply(f"Copied the campaign and its history to {copy}")
    game.save_now()
    return _reply(f"Saved {game.path}")


def _merge(game: Game, args: Args) -> Reply:
    return Reply(title="Merge", lines=[(Span(line),) for line in merge_versions(game)])


def _export(game: Game, args: Args) -> Job:
    from engine.log.export import export_file

    path = typed_path(args["file"])
    ending = path.suffix.lower().lstrip(".")
    format = args["format"] or find(_FORMAT_BY_ENDING.get(ending, ending), LOG_FORMATS) or "text"
    seat = game.seat_named(args["as"]) if args["as"] else HOST
    query = Query(filters_in(args["filter"] or ""), seat, game.campaign)
    write = partial(export_file, path, format, game.title, game.history, query)

    def work(progress: Progress) -> Reply:
        written = write(progress)
        return _reply(f"Wrote {count(written, 'entry', 'entries')} to {path}")

    return Job("Export", work)


def _import(game: Game, args: Args) -> Job:
    from engine.importing.importer import import_files

    path, folder = typed_path(args["file"]), game.path.parent
    if not os.path.lexists(path) and os.path.lexists(folder / path):
        path = folder / path  # The screen may have been opened from anywhere.
    return Job("Import", partial(import_files, [path], folder, name=args["name"], replace=args["replace"]))


def _reply(text: str) -> Reply:
    return Reply(lines=[(Span(text),)])


FILE_COMMANDS: Mapping[str, Callable[[Game, Args], Reply | Job]] = {
    "save": _save,
    "merge": _merge,
    "export": _export,
    "import": _import,
}
