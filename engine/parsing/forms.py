"""A command's form as a front end sees it, and the memory of what was last chosen in it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.base.text import find, fold, has_word, starting

YES, NO = "yes", "no"

# What is typed in a field. An amount is a number or dice, faces are those of physical dice, and a list has
# any number of the field's choices.
Typing = Literal["text", "number", "amount", "faces", "list"]


class FormField(NamedTuple):
    """One thing to fill in. `value` is what it holds, and `spelling` what that adds to the line.

    A `rare` one is for a front end to fold away. `lasting` are the values that may be offered again next time.
    One that `is_open` takes more than its choices. `unlikely` are the targets that are seldom meant:
    oneself and the fallen.
    """

    name: str
    help: str
    value: str
    spelling: str
    choices: Sequence[str] = ()
    required: bool = False
    is_flag: bool = False
    rare: bool = False
    lasting: Sequence[str] = ()
    is_open: bool = False
    unlikely: Sequence[str] = ()
    typing: Typing = "text"


class Form(NamedTuple):
    """A command's fields, and the `line` that they come to as they stand."""

    name: str
    fields: Sequence[FormField]
    line: str
    help: str = ""

    @property
    def title(self) -> str:
        if self.help:
            return f"{self.name}: {self.help}"
        return self.name


class FormMemory:
    """Each character's last choices in each roll's form, such as an archer's stat, weapon and target.

    Where one form serves several buttons, as that of `use` does, each `action` has a memory of its own.
    """

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, str], dict[str, str]] = {}

    def keep(self, form: Form, action: str = "") -> None:
        """Remember the choices in a form that has been sent."""
        self._kept[_key(form, action)] = {
            field.name: _choice_in(field) for field in form.fields if field.lasting
        }

    def recall(self, form: Form, action: str = "") -> dict[str, str]:
        """Return the values that still make sense: a target who has fallen since is left out."""
        kept = self._kept.get(_key(form, action), {})
        return {
            field.name: kept[field.name] for field in form.fields if kept.get(field.name) in field.lasting
        }


def _choice_in(field: FormField) -> str:
    """Return the choice that a field's value stands for, even if it is in another case or cut short."""
    value = field.value.strip()
    exact = find(value, field.choices)
    if exact:
        return exact
    begun = starting(value, field.choices) or [choice for choice in field.choices if has_word(choice, value)]
    if value and len(begun) == 1:
        return begun[0]
    return value


def _key(form: Form, action: str) -> tuple[str, str, str]:
    who = next((field.value for field in form.fields if field.name == "who"), "")
    return form.title, fold(who), fold(action)
