"""Guesses what was meant where notation cannot be read. The parser tries each guess before it is shown."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from engine.base.text import cite
from engine.dice import terms
from engine.dice.grammar import FIELD, D, Stop
from engine.dice.terms import DICE, DIE, MODIFIERS

LONGEST_OFFER = 120
_COMPARISONS = {"≥": ">=", "≤": "<=", "=>": ">=", "=<": "<=", "==": "="}
_COMPARED = r"(?P<is>>=|<=|=>|=<|==|[<>=≤≥])"
_BRACKETED = r"(?:[^()]|\([^()]*\))"


class Option(NamedTuple):
    """The whole text, mended. `part` is our spelling, which is enough to say if it `fits` where the fault is."""

    text: str
    purpose: str = ""
    part: str = ""
    fits: bool = True


class Advice(NamedTuple):
    reason: str
    options: Sequence[Option] = ()
    may_be_note: bool = True


class _Code(NamedTuple):
    """Another roller's modifier, and ours for each thing that it may mean."""

    pattern: str
    ours: dict[str, str]
    disputed: bool = False


# `test` is the comparison and number as typed; `up` and `down` add >= and <= to a bare number.
_CODES = (
    _Code(r"ro|rr|cs|!!|!(?!p)", {"{code}{test}": ""}),
    _Code(r"(?:k[hlm]?|d[hl]|min|max)(?! ?[<>=])|d(?=1\b)", {"{code}{test}": ""}),
    _Code(r"irg(?=\d)", {"rr{up}": "to reroll until clear"}),
    _Code(r"rg(?=\d)", {"ro{up}": "to reroll once"}),
    _Code(r"ir(?=\d)", {"rr{down}": "to reroll until clear"}),
    _Code(r"r", {"ro{test}": "to reroll once", "rr{test}": "to reroll until clear"}, disputed=True),
    _Code(r"ie", {"!{up}": "to explode"}),
    _Code(r"e|x(?![\d ]| ?\()", {"!{test}": "to explode"}, disputed=True),
    _Code(r"tl(?=\d)", {"cs{down}": "to count successes"}),
    _Code(r"t(?=\d)", {"cs{up}": "to count successes"}),
    _Code(r"mi(?=\d)", {"min{test}": "for a floor on each die"}),
    _Code(r"ma(?=\d)", {"max{test}": "for a ceiling on each die"}),
    _Code(r"pl", {"dl{test}": "to drop the lowest"}),
    _Code(r"ph", {"dh{test}": "to drop the highest"}),
    _Code(r"(?=[<>≤≥]|=+ ?\d|=[<>])", {"cs{test}": "to count successes"}, disputed=True),
)
_FUNCTION = rf"(floor|ceil|round|abs|min|max)\(({_BRACKETED}*)\)"


def advise(stop: Stop) -> Advice:
    if advice := next(filter(None, (guess(stop) for guess in _GUESSES)), None):
        return advice
    return Advice(stop.fault or f"{cite(stop.rest.split()[0])} is not dice notation.")


def explain(stop: Stop, reason: str, offers: Sequence[tuple[Option, str]], as_note: bool) -> str:
    """Write out the reason, and each option with the text that it comes to once all its faults are mended."""
    ways = [
        f"{option.part if option.part and option.fits and text == option.text else _quoted(text)} {option.purpose}".strip()
        for option, text in offers
    ]
    if as_note and stop.next(r",?\s"):
        noted = f"{stop.head.strip()} # {terms.note_in(stop)}"
        if len(noted) > LONGEST_OFFER:
            return f"{reason} Put # before a note."
        ways.append(f"{_quoted(noted)} for a note")
    return f"{reason} Type {', or '.join(ways)}." if ways else reason


def _quoted(text: str) -> str:
    return '"' + " ".join(text.split()) + '"'


def _in_place(stop: Stop, theirs: re.Match[str], ours: str) -> str:
    return stop.head + ours + stop.rest[theirs.end() :]


def _as_one_term(text: str) -> str:
    """Bracket a sum, so that what follows applies to all of it."""
    return f"({text.strip()})" if re.search(r"\S\s*[-+]", re.sub(rf"\({_BRACKETED}*\)", "_", text)) else text


def _on_the_dice(stop: Stop, modifier: str, after: str) -> str | None:
    """Put a modifier that stood apart on the only dice, or the last, in the order that they are thrown."""
    pools = list(re.finditer(rf"(?i)(?:{DIE}|\}})({MODIFIERS})", stop.head))
    if not pools or (len(pools) > 1 and pools[-1].end() < len(stop.head)):
        return None
    later = re.search("(?i)k|d|cs" if modifier[0] in "!r" else "(?i)cs", pools[-1][1])
    at = pools[-1].start(1) + later.start() if later else pools[-1].end()
    return stop.head[:at] + modifier + stop.head[at:] + after


def _critical_range(stop: Stop) -> Advice | None:
    """`1d20cs>19cf<2 + 5`"""
    marks = r"(?:c[sf][<>=]?\d+)+"
    before, after = stop.last(rf"d20({marks}|)"), stop.next(marks)
    if not before or not after:
        return None
    plain = stop.head[: before.start(1)] + stop.rest[after.end() :]
    reason = "Roll20 marks criticals with cs and cf, but here cs counts successes."
    return Advice(reason, [Option(plain, "for the total")])


def _never_met(stop: Stop) -> Advice | None:
    """`3d6!>6`"""
    if not stop.fault.startswith("No "):
        return None
    if not (strict := stop.next(r"[<>](?!=)")):
        return Advice(stop.fault)
    reason = f"{stop.fault} {strict[0]} never includes the number itself."
    return Advice(reason, [Option(_in_place(stop, strict, f"{strict[0]}="))])


def _term_as_label(stop: Stop) -> Advice | None:
    """`1d20 [+5]`"""
    if not stop.fault.startswith("A label") or not (label := stop.next(r"\[\s*\+?([^\]]*)\]")):
        return None
    term = label[1] if label[1].startswith("-") else f"+{label[1]}"
    return Advice(stop.fault, [Option(stop.head.rstrip() + term + stop.rest[label.end() :], "to count it")])


def _function(stop: Stop) -> Advice | None:
    """`floor(3d6 / 2)`"""
    if not stop.fault or not (call := stop.next(_FUNCTION)):
        return None
    name, inside, ours = call[1].lower(), call[2], ""
    quotient = re.fullmatch(r"([^/]+?)\s*/\s*(\d{1,9})\s*", inside)
    if name in ("min", "max"):
        ours = f"{{{inside}}}{'kh' if name == 'max' else 'kl'}"
    elif name == "floor" and (quotient or "/" not in inside):
        ours = f"({inside})"
    elif name != "abs" and quotient and _as_one_term(quotient[1]) == quotient[1]:
        divisor = int(quotient[2])
        ours = f"(({quotient[1]}+{divisor - 1 if name == 'ceil' else divisor // 2})/{divisor})"
    reason = f"There is no {name}()." + (" Division always rounds down." if "/" in inside else "")
    return Advice(reason, [Option(_in_place(stop, call, ours))] if ours else ())


def _fraction(stop: Stop) -> Advice | None:
    """`2d6 * 1.5`, and the thousands of `2d6 * 1.000` and `2d6 * 1 000`"""
    if (zeros := stop.next(r"[.'\s]000(?!\d)")) and stop.last(r"(?<![\w,])[1-9][\d,]*"):
        return Advice("Thousands take a comma, or nothing.", [Option(_in_place(stop, zeros, "000"))], False)
    factor, decimals = stop.last(r"([*/])\s*(\d{0,9})"), stop.next(r"[.,]\d{1,2}(?!\d)|[½¼]")
    if not decimals or not stop.last(r"[\d*/]\s*"):
        return None
    options = []
    if factor:
        digits = {"½": "5", "¼": "25"}.get(decimals[0], decimals[0][1:])
        if ratio := Fraction(f"{factor[2] or 0}.{digits}"):
            top, bottom = (ratio if factor[1] == "*" else 1 / ratio).as_integer_ratio()
            ours = (f"*{top}" if top > 1 else "") + (f"/{bottom}" if bottom > 1 else "")
            options = [Option(stop.head[: factor.start()].rstrip() + ours + stop.rest[decimals.end() :])]
    return Advice("A roll has only whole numbers.", options, False)


def _dice_misspelt(stop: Stop) -> Advice | None:
    """`3 d 8`, `3D+2`, and the `2t6` and `2k6` of Swedish and Polish books"""
    if not stop.last(r"(?<![\w,%<>=!@])\d+|\)"):
        return None
    if dice := stop.next(rf"\s*{D}\s*(?=\d|%|f\b)"):
        return Advice("Dice have no spaces in them.", [Option(_in_place(stop, dice, "d"))], False)
    if dice := stop.next(r"[tk](?=(?:4|6|8|10|12|20|100)\b)"):
        return Advice("A die is written with d.", [Option(_in_place(stop, dice, "d"))])
    if dice := stop.next(rf"{D}(?!\w)"):
        return Advice("Say how many sides the dice have.", [Option(_in_place(stop, dice, "d6"), "for six")])
    return None


def _repeat(stop: Stop) -> Advice | None:
    """`6 4d6k3`, `6x 4d6`, `3#1d20`"""
    if not re.fullmatch(r"\s*\d+", stop.head) or not (times := stop.next(rf"(?:\s*[x#]\s*|\s+)(?={DIE})")):
        return None
    once = Option(stop.rest[times.end() :], "for each roll")
    product = [Option(_in_place(stop, times, "*"), "to multiply")] if "x" in times[0].lower() else []
    return Advice("One command makes one roll.", [once, *product], False)


def _multiplication(stop: Stop) -> Advice | None:
    """`2d6 x 10`, `2(1d6)`"""
    sign = stop.next(r"\s*(x|times|multiplied by|·)\s*(?=[\d(])|(?=\()")
    if not sign or not stop.last(r"[\w%)\]}!]"):
        return None
    after, whole = stop.rest[sign.end() :], stop.head if stop.fault else _as_one_term(stop.head)
    number = re.match(r"\d*", after)
    if sign[0].lower() != "x" or not number or not stop.last(DICE):
        # A book's "1d4+1 x 10" multiplies the whole sum.
        ours = Option(f"{whole if sign[1] else stop.head}*{after}", "to multiply")
        return Advice("Multiplication is written with *.", [ours])
    return Advice(
        f"Rollers disagree about x{number[0]}.",
        [
            Option(f"{stop.head}*{after}", "to multiply", f"*{number[0]}"),
            Option(f"{stop.head}!{after}", "to explode", f"!{number[0]}"),
        ],
    )


def _division(stop: Stop) -> Advice | None:
    """`2d6 divided by 2`"""
    if stop.fault or not (words := stop.next(r"\s+divided by\s*(?=\d)")):
        return None
    ours = f"{_as_one_term(stop.head)}/{stop.rest[words.end() :]}"
    return Advice("Division is written with /.", [Option(ours, "to divide")])


def _code(stop: Stop) -> Advice | None:
    """`3d6r1`, `6d10 t8`, `4d6 kh3`, `5d10cs >= 7`"""
    if begun := stop.fault and stop.last("cs|min|max"):
        stop = Stop(stop.head[: begun.start()], begun[0] + stop.rest)
    for code in _CODES:
        theirs = stop.next(
            rf"(?P<gap>\s*)(?P<code>{code.pattern})(?: ?{_COMPARED} ?| (?=\d))?(?P<number>\d*+)"
            r"(?:(?<=\d)(?![^\W\d]{3})|(?<!\d)(?!\w))"
        )
        if theirs and theirs[0].strip() and (advice := _translated(stop, code, theirs)):
            return advice
    return None


def _translated(stop: Stop, code: _Code, theirs: re.Match[str]) -> Advice | None:
    typed, number, apart = theirs[0].strip(), theirs["number"], bool(theirs["gap"])
    test = _COMPARISONS.get(theirs["is"], theirs["is"] or "") + number
    is_bare = bool(number) and not theirs["is"]
    up, down = (f">={number}", f"<={number}") if is_bare else (test, test)
    if apart and theirs["code"].lower() in ("r", "e") and number != "1":
        test = down if theirs["code"].lower() == "r" else up  # So Dice Maiden, which spaces them, means it.
    if not theirs["code"] and not stop.last(rf"{DICE}|\}}{MODIFIERS}"):
        return Advice(f"A total is not compared, so {cite(typed)} would do nothing.")
    options, after = [], stop.rest[theirs.end() :]
    for spelling, purpose in code.ours.items():
        ours = spelling.format(code=theirs["code"].lower(), test=test, up=up, down=down)
        if ours == theirs[0].lower():
            return None
        if not apart:
            options.append(Option(stop.head + ours + after, purpose, ours if purpose else ""))
        elif text := _on_the_dice(stop, ours, after):
            options.append(Option(text, purpose, ours, fits=False))
    if code.disputed:
        return Advice(f"Rollers disagree about {typed}.", options)
    is_ours = not any(code.ours.values())
    return Advice(f"{cite(typed)} {'stands apart' if is_ours else 'is the code of another roller'}.", options)


def _modifier_in_words(stop: Stop) -> Advice | None:
    """`4d6 drop lowest`, `2d6 reroll 1s`"""
    if words := terms.keeping_next(stop):
        verb = "d" if (words[1] or "").lower() == "drop" else "k"
        is_lowest = words[2].lower() in ("lowest", "worst") or (verb == "d" and not words[2])
        ours = {verb + ("l" if is_lowest else "h") + words[3]: ""}
    elif words := terms.rerolling_next(stop):
        ours = {"!": ""} if words[2] else {f"ro{words[1]}": "for once", f"rr{words[1]}": "for until clear"}
    else:
        return None
    texts = {purpose: _on_the_dice(stop, code, stop.rest[words.end() :]) for code, purpose in ours.items()}
    options = [Option(text, purpose) for purpose, text in texts.items() if text]
    return Advice(f"{cite(words[0].strip(' ,'))} would do nothing to the dice.", options)


def _no_dice(stop: Stop) -> Advice | None:
    """`+4 to hit`"""
    if stop.fault or not stop.next(r",?\s+\D") or not (bonus := re.fullmatch(r"\s*[-+]\s*\d+", stop.head)):
        return None
    return Advice(f"{bonus[0].strip()} rolls no dice.", [Option(f"1d20{bonus[0].strip()}{stop.rest}")])


def _field(stop: Stop) -> Advice | None:
    """`1d20 + dex`, `1d20 + @{dex_mod}`, `1d20 - to climb`"""
    if stop.next(r"[@?&%]\{") or (stop.next(r"\.[a-z]") and stop.last(FIELD)):
        return Advice(
            "Only that roller can fill this in. Put its number here, or @ and a field of the sheet."
        )
    if stop.fault.startswith("Expected a number") and stop.last(r"[-+]\s*") and stop.next(r"[^\W\d]{2}"):
        return Advice(f"{stop.fault} A field of the sheet begins with @, and a note with #.")
    return None


def _dash(stop: Stop) -> Advice | None:
    if not (dash := terms.dash_in_doubt(stop)) or terms.term_in(stop.rest):
        return None
    before, after = stop.head[: dash.start()], stop.head[dash.end() :] + stop.rest
    subtracted = Option(f"{before.rstrip()} - {after}", "to subtract")
    return Advice("That dash could be a minus. A note begins with #.", [subtracted], False)


def _stray_term(stop: Stop) -> Advice | None:
    """`1d20 5`, `2d6 fire and 1d4 cold`, `1d20 stealth +5`"""
    if stop.fault or not stop.next(r"[.,;:]?\s"):
        return None
    if not (
        term := stop.next(rf",?\s+(?=[\d@])(?:{DICE}|\d+|{FIELD})(?![^\s+*/-])") or terms.term_in(stop.rest)
    ):
        term = re.search(r"\d+", stop.rest) if re.fullmatch(r"\s*\d+", stop.head) else None
    if not term:
        return None
    typed, before, after = term[0].strip(" ,"), stop.rest[: term.start()], stop.rest[term.end() :]
    reason = f"{cite(typed)} stands apart."
    if keyword := re.match(r"(mod|dice)[:\s]+(.+)", typed):
        return Advice(f"{reason} As a keyword it is {keyword[1]}={keyword[2]}.")
    if re.search(r"(?i)\b(?:vs|versus|or|against|then)\b|;", before):
        return Advice(f"{reason} One command makes one roll.")
    before = re.sub(r"(?:\band|\bwith|[,&])?\s*\Z", "", before)
    if before.endswith("(") and (closed := re.match(r"([-+\s\d]*)\)", after)):
        before, typed, after = before[:-1].rstrip(), typed + closed[1], after[closed.end() :]
        if re.fullmatch(r"\s*\d+", stop.head + before):
            options = [Option(typed + after, "to roll"), Option(stop.head + after, "for the number")]
            return Advice(f"{stop.head.strip()} is not the average of {typed}.", options, False)
    more = re.match(rf"(?:\s*[-+]\s*(?:{DICE}|\d+))*", after)
    if more and re.match(rf"[-+@\d]|{DIE}", typed):
        if re.fullmatch(rf"\s+{terms.DAMAGE}", before) and typed[0] not in "+-":
            return Advice(reason, [Option(f"{stop.head}{before} + {typed}{after}", "to count it")])
        added = (typed if typed[0] in "+-" else f"+{typed}").replace(" ", "") + more[0]
        return Advice(reason, [Option(stop.head + added + before + after[more.end() :], "to count it")])
    if re.match(r"[*/x]", typed):
        scaled = _as_one_term(stop.head) + typed.replace("x", "*").replace(" ", "")
        return Advice(reason, [Option(scaled + before + after, "to count it")])
    if before.strip() and (code := _code(Stop(stop.head, f" {typed}{before}{after}"))):
        return code
    return Advice(f"{cite(typed)} is not dice notation.")


def _switch(stop: Stop) -> Advice | None:
    """An `adv` with no one d20 to roll twice, or a `secret` that may end the note."""
    switch = terms.last_switch(stop.rest) or stop.next(r"\s*((?:dis)?adv(?:antage)?)\s*\Z")
    if stop.fault or not switch:
        return None
    if switch[1].lower() == "secret":
        return Advice("To hide the entry, begin the line with secret.")
    if terms.switches_cancel(stop.rest):
        return Advice("Advantage and disadvantage cancel.", [Option(stop.head, "for one die")])
    keep, options = "kh" if switch[1][0] in "aA" else "kl", []
    if not stop.rest[: switch.start()].strip() and (dice := re.findall(DICE, stop.head)):
        if re.fullmatch(rf"2{D}20", dice[0]):
            options = [Option(stop.head.replace(dice[0], dice[0] + keep, 1))]
        elif not re.search(rf"{D}20", stop.head):
            twice = f"{{{stop.head.strip()},{stop.head.strip()}}}{keep}"
            options = [Option(twice, f"for the {'higher' if keep == 'kh' else 'lower'} of two")]
    return Advice(f"{switch[1]} needs a roll with one plain d20.", options)


def _scale(stop: Stop) -> Advice | None:
    """`6 fire halved`"""
    if stop.fault or not (word := re.search(terms.SCALE, stop.rest, re.IGNORECASE)):
        return None
    if word[3]:
        return Advice("Temporary hit points are a field: set them with temp=.", may_be_note=False)
    scaled = _as_one_term(stop.head) + ("/2" if word[1] else "*2")
    rest = stop.rest[: word.start()] + stop.rest[word.end() :]
    return Advice(f"{cite(word[0])} would do nothing to the amount.", [Option(scaled + rest, "to count it")])


def _note_that_touches(stop: Stop) -> Advice | None:
    """`1d20#stealth`, `1d6*100gp`"""
    if not stop.fault and stop.last(r"[-+*/]\s*[\d,]+") and stop.next(r"[^\W\d]{2,}\b"):
        return Advice("A note needs a space before it.", [Option(f"{stop.head} {stop.rest}")])
    if not stop.fault and stop.next(r"#\D"):
        return Advice("The # of a note needs a space before it.")
    if not stop.fault and re.fullmatch(r"[\s\d,]+", stop.head) and stop.next(r"\s"):
        return Advice(f"{cite(stop.rest.strip())} would do nothing to the number {stop.head.strip()}.")
    return None


_GUESSES: tuple[Callable[[Stop], Advice | None], ...] = (
    _critical_range,
    _never_met,
    _term_as_label,
    _function,
    _fraction,
    _dice_misspelt,
    _repeat,
    _multiplication,
    _division,
    _code,
    _modifier_in_words,
    _no_dice,
    _field,
    _dash,
    _stray_term,
    _switch,
    _scale,
    _note_that_touches,
)
