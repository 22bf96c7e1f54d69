"""The campaign file: its bytes, the campaign that they mean, and the bytes that would mean another."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from engine import limits
from engine.campaign.changes import ROSTER, diff
from engine.campaign.model import Campaign
from engine.campaign.trees import character_tree, outline_tree
from engine.errors import Refusal
from engine.storage import spelling
from engine.storage.copies import digest_of
from engine.storage.decoding import decode, parse_toml
from engine.storage.faults import Faults
from engine.storage.layout import Layout
from engine.storage.reading import FORMAT, read_campaign
from engine.text import cite, find

_PASSES = 3


class Unpatchable(Exception):
    """The file is laid out in some way that an edit in place did not survive."""


class Document:
    """Raises a Refusal if the bytes are not TOML. Whatever else is wrong is in `faults`."""

    def __init__(self, path: Path, data: bytes, rulesets: Sequence[str]) -> None:
        self.path, self.data, self.rulesets = path, data, rulesets
        text = decode(data, path)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._text, self._tree = parse_toml(text, path)
        self.faults = Faults(path)
        self.campaign = read_campaign(self._tree, rulesets, self.faults)

    @classmethod
    def plain(cls, path: Path, campaign: Campaign, rulesets: Sequence[str]) -> "Document":
        """Write a campaign out afresh, with no comments."""
        top = {key: value for key, value in outline_tree(campaign).items() if key in ("name", "rules")}
        return cls(path, spelling.pairs({"format": FORMAT, **top}).encode(), rulesets).holding(campaign, {})

    @classmethod
    def settled(cls, path: Path, campaign: Campaign, rulesets: Sequence[str]) -> Campaign:
        """Return a merged campaign as it would be read from a file, or refuse it as that would be."""
        faults = Faults(path)
        tree = outline_tree(campaign) | {"characters": [*map(character_tree, campaign.characters.values())]}
        settled = read_campaign(tree, rulesets, faults)
        faults.check()
        return settled

    @classmethod
    def check_storable(cls, path: Path, campaign: Campaign, rulesets: Sequence[str]) -> None:
        """Refuse a campaign that no file could hold."""
        if changes := diff(cls.settled(path, campaign, rulesets), campaign):
            raise Refusal(f"{cite('.'.join(changes[0].path))} cannot be kept in {path.name} as it is.")

    @cached_property
    def digest(self) -> str:
        return digest_of(self.data)

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self._text, list(self.campaign.characters))

    def holding(self, campaign: Campaign, sources: Mapping[str, str]) -> "Document":
        """Return this document edited to hold `campaign`. The result is read back, to be sure that it does.

        A further pass mends what the one before implied, such as a `max_hp` that had been left to follow `hp`.
        """
        document = self
        for _ in range(_PASSES):
            if not diff(document.campaign, campaign):
                break
            try:
                layout = document._edited(campaign, sources)
            except Exception as error:
                raise Unpatchable(str(error)) from error
            data = layout.text.replace("\n", self._newline).encode()
            if len(data) > limits.FILE_BYTES:
                raise Refusal(
                    f"That would take the campaign file past its limit of {limits.FILE_BYTES // 10**6} MB."
                )
            try:
                document = Document(self.path, data, self.rulesets)
                document.faults.check()
            except Refusal as refusal:
                raise Unpatchable(str(refusal)) from refusal
            if list(document.campaign.characters) == list(campaign.characters):
                document.layout = layout
        if changes := diff(document.campaign, campaign):
            raise Unpatchable(f"{'.'.join(changes[0].path)} does not read back as it was written")
        return document

    def _edited(self, campaign: Campaign, sources: Mapping[str, str]) -> Layout:
        layout, mine = Layout(self.layout.sections), self.campaign.characters
        blocks = self._tree.get(find("characters", self._tree) or "")
        if blocks is not None and not any(section.owner for section in layout.sections):
            layout.unfold([character_tree(character) for character in mine.values()])
        else:
            for id, block in zip(mine, blocks or (), strict=True):
                if block.get(find("id", block) or "") != id:
                    layout.put(("characters", id, "id"), id)

        changes = diff(self.campaign, campaign)
        layout.remove([id for id in mine if id not in campaign.characters])
        following: str | None = None
        for id in reversed(list(campaign.characters)):
            if id not in mine:
                layout.insert(character_tree(campaign.characters[id]), sources.get(id), following)
            following = id
        # Deletions go first, because a key may be both deleted and set, in two spellings.
        for change in sorted(changes, key=lambda change: change.after is not None):
            if change.path == ROSTER:
                layout.reorder(list(campaign.characters))
            elif not change.is_character:
                layout.put(change.path, change.after)
        return layout
