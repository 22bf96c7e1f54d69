"""Choosing the ruleset and its options."""

from collections.abc import Sequence
from typing import cast

from engine.api.declarations import Arg, common
from engine.api.fields import read_fields, write_field
from engine.api.kinds import Args, Choice
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.commands.character_fields import describe, new_value, setting_named
from engine.model.campaign import Character, with_key
from engine.parsing.common_kinds import Assignments, Setting
from engine.runtime.draft import Draft


def _rulesets(scene: Scene, args: Args) -> Sequence[str]:
    return cast(Draft, scene).registry.names


@common(
    "rules",
    "Switch the ruleset. Every sheet, the hit points and the fight are kept",
    Arg("name", Choice("ruleset", _rulesets), "A ruleset"),
    synonyms="change game system ruleset",
)
def rules(draft: Draft, args: Args) -> None:
    ruleset = draft.registry.load(args["name"])
    draft.say(Span(f"Now playing {ruleset.title}", "rule"))
    if draft.campaign.calls and ruleset.name != draft.campaign.rules:
        draft.update(calls={})
        draft.report.say_to_gm("The calls for a roll are withdrawn")
    draft.update(rules=ruleset.name)


def _options(draft: Draft, character: Character | None = None) -> dict[str, Setting]:
    return {field.name: Setting(field, draft.options.get(field.name)) for field in draft.ruleset.options}


@common(
    "option",
    "Set options of the ruleset in use",
    Arg("options", Assignments(_options, described_as="an option and its value"), label="KEY=VALUE..."),
    synonyms="settings house rules",
)
def option(draft: Draft, args: Args) -> None:
    ruleset, settings = draft.ruleset, _options(draft)
    if not settings:
        raise Refusal(f"{ruleset.title} has no options.")
    stored = draft.campaign.options.get(ruleset.name, {})
    chosen = [(setting_named(typed.key, settings, "option"), typed) for typed in args["options"]]
    for setting, assignment in chosen:
        stored = write_field(
            stored, ruleset.options, setting.field.name, new_value(draft, setting, assignment)
        )
    with draft.under(ruleset):
        options = read_fields(stored, ruleset.options, None, draft)
        for setting, _ in chosen:
            draft.say("Option ", describe(setting.field, setting.value, options[setting.field.name]))
        ruleset.before_options(draft, options)
    draft.update(options=with_key(draft.campaign.options, ruleset.name, stored))


COMMANDS = (rules, option)
