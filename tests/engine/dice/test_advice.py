"""Whatever a refusal suggests is accepted, and means what was meant."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base.errors import Refusal
from engine.dice.parser import parse, read
from engine.dice.roller import roll

# How someone may write a roll, and what they mean by it. D is dice, N a number, F a face that is neither
# the lowest nor the highest, and B a bonus.
SLIPS = [
    ("{D} x {N}", "{D}*{N}"),
    ("{D}x{N}", "{D}*{N}"),
    ("{D}{B} x {N}", "({D}{B})*{N}"),
    ("{D}{B} times {N}", "({D}{B})*{N}"),
    ("{D} gp x{N}", "{D}*{N}"),
    ("{N}({D}{B})", "{N}*({D}{B})"),
    ("{D} * {N}.5", "{D}*({N}*2+1)/2"),
    ("{D} × {N} 000", "{D}*{N}000"),
    ("{N} d6{B}", "{N}d6{B}"),
    ("{N} d 8{B}", "{N}d8{B}"),
    ("{N}D{B}", "{N}d6{B}"),
    ("{D} k2{B}", "{D}kh2{B}"),
    ("{D}{B} kl1", "{D}kl1{B}"),
    ("{D} drop the lowest {B}", "{D}dl1{B}"),
    ("{D}pl1{B}", "{D}dl1{B}"),
    ("{D}mi{F}{B}", "{D}min{F}{B}"),
    ("{D}r{F}{B}", "{D}ro{F}{B}"),
    ("{D} ir{F} k2", "{D}rr<={F}kh2"),
    ("{D} t{F}", "{D}cs>={F}"),
    ("{D} t{F} ie{F} {B}", "{D}!>={F}cs>={F}{B}"),
    ("{D} ≥ {F}", "{D}cs>={F}"),
    ("{D}>{F}", "{D}cs>{F}"),
    ("{N}d6!>6{B}", "{N}d6!{B}"),
    ("1d20cs>19cf<2{B}", "1d20{B}"),
    ("floor({D} / {N}){B}", "{D}/{N}{B}"),
    ("ceil(({D}{B}) / {N})", "-(-({D}{B})/{N})"),
    ("max({D}, {N}){B}", "{{{D},{N}}}kh{B}"),
    ("{B} to hit", "1d20{B}"),
    ("{D} stealth {B}", "{D}{B}"),
    ("{D} fire and {D}{B} cold", "{D}+{D}{B}"),
    ("{D} [{B}]", "{D}{B}"),
]
PIECES = [
    *("1d20", "4d6", "d8", "7", "2", "10", "+", "-", "*", "/", "x", "×", "—", "(", ")", "[[", "]]", "{", "}"),
    *("k3", "t8", "ie", "r1", "e6", "!", "cs", ">", ">=", "6", "d", "adv", "dis", "secret", "fire", "and"),
    *("plus", "half", "floor(", "max(", ",", ".5", "[+2]", "drop lowest", "@luck", " ", " ", " ", " ", " "),
]


def suggestions(typed, use):
    """Return each whole text that a refusal says to type, or None if there is no refusal."""
    try:
        read(typed, use)
    except Refusal as refusal:
        message, excerpt, caret = str(refusal).splitlines()
    else:
        return None
    _, found, ways = message.rpartition(" Type ")
    if not found:
        return []
    texts = []
    for way in ways.removesuffix(".").split(", or "):
        if whole := re.match(r'"(.*)"', way):
            texts.append(whole[1].partition(" # ")[0])
        else:
            # A bare spelling goes in place of the one that the message names, at the caret.
            theirs = re.match(r'Rollers disagree about (\S+)\.|"(.*?)"', message)
            at = len(caret) - 1
            assert excerpt[at:].startswith(theirs[theirs.lastindex])
            texts.append(excerpt[:at] + way.split()[0] + excerpt[at + len(theirs[theirs.lastindex]) :])
    return texts


def totals(expression):
    """Return what an expression comes to under each of several fixed runs of dice."""
    sources = map(Random, range(12))
    return [
        roll(expression.root, lambda die, source=source: source.choice(die.faces), {}).value
        for source in sources
    ]


@pytest.mark.parametrize(("slip", "meaning"), SLIPS)
@settings(max_examples=8)
@given(
    D=st.sampled_from(["3d6", "4d8", "6d10", "3W12"]),
    N=st.integers(2, 120),
    F=st.integers(3, 5),
    B=st.sampled_from(["+1", "-2", "+15"]),
    note=st.sampled_from(["", " gp", " for luck"]),
)
def test_the_first_suggestion_means_what_was_meant(slip, meaning, note, **parts):
    first, *_ = suggestions(slip.format(**parts) + note, "roll")
    mended = read(first, "roll")
    assert totals(mended.expression) == totals(parse(meaning.format(**parts)))
    assert mended.note.endswith(note.strip())


@settings(max_examples=600)
@given(
    st.sampled_from(PIECES[:5]),
    st.lists(st.sampled_from(PIECES), max_size=6),
    st.sampled_from(["roll", "amount", "typed"]),
)
def test_every_suggestion_is_accepted(start, pieces, use):
    typed = " ".join("".join([start, *pieces]).split())[:28]
    for text in suggestions(typed, use) or ():
        assert suggestions(text, use) is None, f"{typed} -> {text}"
