"""Plain text: numbered lines, or a plain or bulleted list. A list of texts in JSON is read as its lines."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine.importing.findings import Findings, FoundTable
from engine.importing.import_file import ImportFile
from engine.importing.markup import one_line
from engine.importing.tables.lines import SourceLine, are_bulleted, are_numbered, are_prose
from engine.importing.tables.lists import read_list
from engine.importing.tables.row_text import literal
from engine.importing.values import as_list, as_text

LOOKS_FOR = "numbered lines or a list"

_SENTENCE_END = re.compile(r"[a-z][.!?][\"”]?(?: +[A-Z\"“]|$)")
_SENTENCES_IN_A_PARAGRAPH = 3
_FEWEST_WORDS_IN_A_WRAPPED_LINE = 3
_FILLED_LINE = re.compile(r"\S.*")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")+)"')


def recognises(file: ImportFile) -> bool:
    if file.data is None:
        return True
    return isinstance(file.data, list) and all(isinstance(item, str) for item in file.data)


def read(file: ImportFile, found: Findings) -> None:
    if file.data is None:
        file.check_matches(_FILLED_LINE, "rows", spare=1)
        texts = file.text.split("\n")
    else:
        texts = [as_text(item) for item in as_list(file.data)]
    lines = [
        SourceLine(number, _unquoted(one_line(text))) for number, text in enumerate(texts, 1) if text.strip()
    ]
    if are_prose(lines):
        return
    if file.data is None and _are_unmarked_prose(lines):
        found.warn(1, "This looks like paragraphs of prose. If they are the rows of a table, number them.")
        return
    read_list(lines, FoundTable(lines[0].number, []), found, literal)


def _are_unmarked_prose(lines: Sequence[SourceLine]) -> bool:
    """Say whether lines read as prose, and nothing marks them as the items of a list."""
    if are_bulleted(lines) or are_numbered(lines):
        return False
    return _are_paragraphs(lines) or _are_wrapped_sentences(lines)


def _are_paragraphs(lines: Sequence[SourceLine]) -> bool:
    """Say whether most lines have several sentences."""
    long_count = sum(len(_SENTENCE_END.findall(line.text)) >= _SENTENCES_IN_A_PARAGRAPH for line in lines)
    return long_count > len(lines) / 2


def _are_wrapped_sentences(lines: Sequence[SourceLine]) -> bool:
    """Say whether lines are several whole sentences, and at least half of the breaks fall inside one."""
    begins_a_sentence = lines[0].text[:1].isupper()
    ends_a_sentence = lines[-1].text.rstrip('"”').endswith((".", "!", "?"))
    if not (begins_a_sentence and ends_a_sentence):
        return False
    whole = " ".join(line.text for line in lines)
    if len(_SENTENCE_END.findall(whole)) < 2:
        return False  # A list may begin with a title, and end with a full stop.
    run_on = [_runs_on(line.text, next_line.text) for line, next_line in pairwise(lines)]
    return sum(run_on) >= len(run_on) / 2


def _runs_on(text: str, next_text: str) -> bool:
    is_unfinished = not text.endswith((".", "!", "?", ":"))
    return is_unfinished and len(text.split()) >= _FEWEST_WORDS_IN_A_WRAPPED_LINE and next_text[:1].islower()


def _unquoted(text: str) -> str:
    """Drop the quotes that a spreadsheet of one column puts round a cell with a comma."""
    quoted = _QUOTED_CELL.fullmatch(text)
    if not quoted:
        return text
    return quoted[1].replace('""', '"')
