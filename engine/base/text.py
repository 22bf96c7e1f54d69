"""People's words: making them safe to show, comparing them, and quoting them back."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import chain

_BREAKS = re.compile("\r\n|[\t\n\r\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
# Embeddings, overrides and isolates reorder whatever follows them on the line.
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Letters and marks that draw nothing. The other invisible characters are known by their category.
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_ZERO_WIDTH = re.compile("[\xad\u200b\u2060\ufeff]|(?<![^\x00-\x7f])[\u200c-\u200f]")
_SURROGATES = re.compile("[\ud800-\udfff]")
# Only the accents of alphabets: in other scripts a combining mark makes a different letter.
_ACCENTS = re.compile("[\u0300-\u036f]")
_MANY_NAMES = 200
_NEEDS_QUOTES = re.compile(r"""[\s"“”=*]|^['#]|,'""")
_JOINERS = re.compile(r"[\s_-]+")
_BESIDE_A_LABEL = re.compile(r"(?<=\[\[)[^\[\]]*[|/]|#[^\[\]|]*(?=\]\])")
_STROKED = str.maketrans("øłđı’", "oldi'")


def clean(text: str) -> str:
    """Return `text` as one line that cannot command a terminal or reorder a line, and can be encoded."""
    if text.isprintable():
        return text
    # A word joiner stands in, so that stored names which differ only by an override are still different.
    text = _REORDERING.sub("\u2060", text)
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub("", _BREAKS.sub(" ", text)))


def clean_typed(text: str) -> str:
    """Clean what is typed or pasted now. Unlike `clean`, leave nothing in place of an override."""
    if text.isprintable():
        return text
    return clean(_REORDERING.sub("", text))


def visible(text: str) -> str:
    """Drop the zero-width characters that come with pasted text. Those that shape a script or an emoji stay."""
    if text.isprintable():
        return text
    return _ZERO_WIDTH.sub("", text)


def is_blank(text: str) -> bool:
    """Say whether nothing of `text` would be seen."""
    unseen = ("Cc", "Cf", "Zs", "Zl", "Zp", "Mn", "Me")
    return all(unicodedata.category(character) in unseen for character in _BLANKS.sub("", text))


def plain(text: str) -> str:
    """Drop case and accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).casefold().translate(_STROKED)


@lru_cache(maxsize=8192)
def fold(word: str) -> str:
    """Drop case, accents, spaces, hyphens and underscores: two words match when their folds are equal."""
    return _JOINERS.sub("", plain(word))


def slug(name: str) -> str:
    """Spell a name as an identifier: "Zoë D'Arcy" is `zoe-darcy`."""
    words = re.findall(r"[^\W_]+", plain(name).replace("'", ""))
    return unicodedata.normalize("NFC", "-".join(words))  # Dropping accents takes Korean syllables apart.


def find(word: str, names: Iterable[str]) -> str | None:
    """Return the name that `word` matches whole.

    A player is shown only the label of a link in a name, so a word with a link may match by that alone.
    """
    wanted = fold(word)
    by_label = None
    for name in names:
        if fold(name) == wanted:
            return name
        if "[[" in word and fold(_BESIDE_A_LABEL.sub("", name)) == fold(_BESIDE_A_LABEL.sub("", word)):
            by_label = by_label or name
    return by_label


def starting(word: str, names: Iterable[str]) -> list[str]:
    """Return the names that begin with `word`."""
    wanted = fold(word)
    return [name for name in names if fold(name).startswith(wanted)]


def own_name(key: str, taken: Collection[str]) -> str:
    """Rename a person's own key: put `old_` before it, as often as it takes to make a name that is not taken."""
    name = f"old_{key}"
    while find(name, taken):
        name = f"old_{name}"
    return name


def has_word(name: str, start: str) -> bool:
    """Say whether any word of a name begins with `start`, as "Captain Rook" has for "ro"."""
    wanted = fold(start)
    return wanted in fold(name) and any(fold(word).startswith(wanted) for word in name.split())


def closest(word: str, names: Iterable[str], likeness: float = 0.75) -> str | None:
    """Return the name that `word` is probably a misspelling of."""
    from difflib import get_close_matches

    folded = {fold(name): name for name in names}
    if len(folded) > _MANY_NAMES:  # Guessing is slow, so it is tried only on those that begin alike.
        initial = fold(word)[:1]
        folded = {key: name for key, name in folded.items() if key.startswith(initial)}
    matches = get_close_matches(fold(word)[:80], folded, n=1, cutoff=likeness)
    # Two letters swapped, as in "mdoe", leave a short word with little likeness.
    letters = sorted(fold(word))
    shuffles = (key for key in folded if len(key) == len(letters) > 3 and sorted(key) == letters)
    return next((folded[key] for key in chain(matches, shuffles)), None)


def listing(items: Iterable[object], last: str = "or", most: int = 12) -> str:
    """Join items as a sentence does: "a, b or c"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def advice(word: str, names: Iterable[str]) -> str:
    """Say what to type in place of `word`: its likely spelling, or else the choices."""
    return _advice(word, tuple(names))


@lru_cache(maxsize=64)  # A line is read in several ways, and most of the readings end in the same advice.
def _advice(word: str, names: tuple[str, ...]) -> str:
    if not names:
        return "There are none yet."
    near = closest(word, names) or listing(name for name in names if has_word(name, word))
    if near:
        return f"Did you mean {near}?"
    return f"Try {listing(names)}."


def count(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, as in "1 die" or "3 dice". The plural adds an s unless it is given."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def cite(value: object) -> str:
    """Repeat someone's input in a message, cut to a length that can be read."""
    text = clean(str(value))
    if len(text) > 40:
        text = f"{text[:40]}…"
    return f'"{text}"'


def quote(word: str) -> str:
    """Spell `word` so that the command line reads it back as one word."""
    if word and not _NEEDS_QUOTES.search(word):
        return word
    return in_quotes(word)


def in_quotes(word: str) -> str:
    """Spell `word` in quotes, so that it is never taken for a keyword, a group or dice."""
    return '"' + word.replace('"', '""') + '"'


def to_json(data: object) -> str:
    """Return JSON that is safe to print: DEL, the C1 controls, overrides and surrogates are escaped too."""
    text = json.dumps(data, ensure_ascii=False, default=str)
    return re.sub(
        "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text
    )
