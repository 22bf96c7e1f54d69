"""The form behind a button: a command's own, that of a call for a roll, or that of one value on a sheet."""

import hashlib
from collections.abc import Mapping, Sequence

from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.base.text import quote
from engine.commands.notes import NotesField
from engine.parsing.forms import Form, FormField, FormMemory
from engine.views.trial import Trial
from tui.web.macros import macros
from tui.web.messages import Message

_SHORT = 4
_ALWAYS_FOLDED = ("secret", "dice", "half")
# WHO is the character that the page showed, and the odds are always shown, so neither is asked.
_NEVER_ASKED = ("who", "asked", "odds")
_SHOWN_TOGETHER = {"hp": ("hp", "max_hp", "temp")}
_NEW_SETTING, _ALL_SETTINGS = "+", "*"
_NOTES_HEADINGS = {"notes": "Notes", "private": "Private notes"}


def form_for(client: SeatClient, message: Message, memory: FormMemory) -> Form:
    """Return the form that a message asks for, holding its values."""
    if message.setting == _NEW_SETTING:
        return _new_setting_form(client, message)
    if message.setting:
        return _setting_form(client, message)
    return _command_form(client, message, memory)


def action_of(message: Message) -> str:
    """Return the name of the action, item or counter that a form is about, if it is about one."""
    return message.fixed.get("name") or message.fixed.get("item", "")


def is_of_roll(form: Form) -> bool:
    return any(field.name == "odds" for field in form.fields)


def draw(form: Form, message: Message, trial: Trial) -> dict[str, str]:
    """Return a form's fields, those for physical dice, and its button. `trial` is that of its line."""
    asked = [field for field in form.fields if field.name not in (*_NEVER_ASKED, *message.fixed)]
    rolls = trial.rolls or is_of_roll(form)
    faces = [field for field in asked if field.typing == "faces" and rolls and not message.setting]
    others = [field for field in asked if field not in faces]
    if trial.has_named_faces:  # A keypad will not do.
        faces = [field._replace(typing="text") for field in faces]
    button = "Do it"
    if message.setting:
        button = "Save"
    elif rolls:
        button = "Roll"
    templates = macros("forms.html")
    fields = templates.form(*_heading(form, message), others, _traced(form, message))
    return {"fields": fields, "faces": templates.faces(faces), "button": button}


def _heading(form: Form, message: Message) -> tuple[str, str]:
    """Return a form's heading, and the line under it, which begins with whose form it is."""
    if message.setting:
        return _who_in(form), ""
    heading = f"{form.name.lstrip('/')} {action_of(message)}".strip()
    if message.fixed and not message.traces:  # Its button has said what it does, which a bare number cannot.
        return heading, _who_in(form)
    return heading, " · ".join(filter(None, (_who_in(form), form.help)))


def _traced(form: Form, message: Message) -> str:
    """Return the arguments of `why` for the one value that a form changes, or nothing."""
    name = message.setting or message.traces
    if name in ("", _NEW_SETTING, _ALL_SETTINGS):
        return ""
    return f"{quote(_who_in(form))} {quote(name)}"


def notes_field(message: Message) -> NotesField:
    if message.notes == "private":
        return "private"
    return "notes"


def notes_form(client: SeatClient, message: Message) -> dict[str, str]:
    """Return the form that rewrites a character's notes. It warns if they have changed since it was opened."""
    text = client.notes(message.character, notes_field(message))
    version = hashlib.blake2s(ascii(text).encode(), digest_size=8).hexdigest()
    templates = macros("forms.html")
    cautions = []
    if message.values.get("version", version) != version:
        cautions.append("These notes have changed since you opened them. Saving replaces that change.")
    drawn = {"outlook": templates.outlook("", (), cautions), "faces": "", "button": "Save"}
    if "version" not in message.values:  # Once it is open, the text is the player's.
        drawn["fields"] = templates.notes(_NOTES_HEADINGS[notes_field(message)], text, version)
    return drawn


def _command_form(client: SeatClient, message: Message, memory: FormMemory) -> Form:
    """Return a command's form. The untouched form settles what is folded away, so that no field moves."""
    verb, fixed = message.verb, message.fixed
    call = client.call(message.call) if message.call else None
    if call:
        verb, fixed = "/answer", {"asked": call.character.name}
    remembered = memory.recall(client.form(verb, fixed), action_of(message)) | fixed
    if message.typed:
        remembered[message.typed] = ""
    untouched = client.form(verb, remembered).fields
    in_view = {field.name for field in untouched if _is_in_view(field, is_short=len(untouched) <= _SHORT)}
    form = client.form(verb, remembered | _with_faces_parted(message.values, untouched) | fixed)
    fields = [_as_offered(field, message)._replace(rare=field.name not in in_view) for field in form.fields]
    if call:
        return Form("roll", fields, form.line, help=call.text)
    return form._replace(fields=fields)


def _is_in_view(field: FormField, is_short: bool) -> bool:
    """Return whether a field shows at first. Typing is slow on a phone, so a long form shows what can be tapped."""
    if field.required or field.spelling:
        return True
    if field.rare or field.name in _ALWAYS_FOLDED:
        return False
    return is_short or bool(field.choices) or field.name in ("amount", "max", "cost")


def _as_offered(field: FormField, message: Message) -> FormField:
    """Return a field without its unlikely targets, but for one who is chosen already."""
    if field.name == message.typed:
        return field._replace(choices=(), help="")
    choices = [choice for choice in field.choices if choice not in field.unlikely or choice == field.value]
    return field._replace(choices=choices)


def _with_faces_parted(values: Mapping[str, str], fields: Sequence[FormField]) -> dict[str, str]:
    """Read a point between physical dice as a comma, since a keypad may have nothing else."""
    names = [field.name for field in fields if field.typing == "faces" and field.name in values]
    return {**values, **{name: values[name].replace(".", ",") for name in names}}


def _setting_form(client: SeatClient, message: Message) -> Form:
    """Return the part of the form of `set` that has one value of a sheet, or all of them but the notes."""
    form = client.form("/set", message.values)
    who, *settings = form.fields
    if message.setting == _ALL_SETTINGS:
        fields = [
            field for field in settings if field.name not in _NOTES_HEADINGS and field.typing != "faces"
        ]
    else:
        names = _SHOWN_TOGETHER.get(message.setting, (message.setting,))
        fields = [field for field in settings if field.name in names]
    if not fields:
        raise Refusal("That is no longer on the sheet.")
    return form._replace(fields=[who, *fields])


def _new_setting_form(client: SeatClient, message: Message) -> Form:
    """Return the form that adds a field to a sheet, under a ruleset whose sheets take any."""
    name, value = (message.values.get(key, "").strip() for key in ("name", "value"))
    form = client.form("/set", {})
    sheet = client.sheet(message.character)
    if not sheet or sheet.other_field_choices is None:
        raise Refusal("This sheet takes no new fields.")
    choices = sheet.other_field_choices
    fields = [
        form.fields[0],
        FormField("name", "What it is called", name, name, required=True),
        FormField("value", "", value, value, choices, required=True, typing="amount"),
    ]
    if not (name and value):
        return form._replace(fields=fields)
    return form._replace(fields=fields, line=f"{form.line} {quote(name)}={quote(value)}")


def _who_in(form: Form) -> str:
    return next((field.value for field in form.fields if field.name in ("who", "asked")), "")
