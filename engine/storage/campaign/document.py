"""The campaign file: its bytes, the campaign that they mean, and the bytes that would mean another."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.base.text import cite, clean, fold
from engine.model.campaign import Campaign, Tree
from engine.model.changes import ROSTER, Change, diff
from engine.model.trees import character_tree, outline_tree
from engine.storage.backups import digest_of
from engine.storage.campaign.campaign_reader import FORMAT, listed_as_own, read_campaign
from engine.storage.campaign.faults import Faults
from engine.storage.campaign.own_keys import LIST, OwnKey, OwnKeys
from engine.storage.campaign.records import ReadingContext, Schema
from engine.storage.toml import toml_text
from engine.storage.toml.decoding import (
    Counts,
    TooLarge,
    check_size,
    count_signs,
    decode,
    parse_toml,
    with_clean_keys,
)
from engine.storage.typed_data import MALFORMED

if TYPE_CHECKING:  # What edits a file is not imported to read one.
    from engine.storage.campaign.layout import Edit, Layout
    from engine.storage.toml.sections import KeyPath

_PASSES = 4


class Unpatchable(Exception):
    """The file is laid out in some way that an edit in place did not survive."""


class Document:
    """One version of the campaign file, read.

    Raises a Refusal if the bytes are not TOML. Whatever else is wrong is in `faults`.
    """

    def __init__(self, path: Path, data: bytes, schema: Schema) -> None:
        self.path, self.data, self.schema = path, data, schema
        text = decode(data, path)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._text, self._tree = parse_toml(text, path)
        self.faults = Faults(path)
        self.own_keys = OwnKeys(schema.own_keys)
        context = ReadingContext(schema, self.faults, self.own_keys)
        self.campaign = read_campaign(with_clean_keys(self._tree, self._text), context)

    @classmethod
    def plain(cls, path: Path, campaign: Campaign, schema: Schema) -> "Document":
        """Write a campaign out afresh, with no comments."""
        top = {key: value for key, value in outline_tree(campaign).items() if key in ("name", "rules")}
        return cls(path, toml_text.pairs({"format": FORMAT, **top}).encode(), schema).holding(campaign, {})

    @classmethod
    def settled(cls, path: Path, campaign: Campaign, schema: Schema) -> Campaign:
        """Return a merged campaign as it would be read from a file, or refuse it as that would be."""
        faults = Faults(path)
        tree = outline_tree(campaign) | {"characters": [*map(character_tree, campaign.characters.values())]}
        settled = read_campaign(tree, ReadingContext(schema, faults, OwnKeys(())))
        faults.check()
        return settled

    @classmethod
    def check_storable(cls, path: Path, campaign: Campaign, schema: Schema) -> None:
        """Refuse a campaign that no file could hold."""
        changes = diff(cls.settled(path, campaign, schema), campaign)
        if changes:
            raise Refusal(f"{cite('.'.join(changes[0].path))} cannot be kept in {path.name} as it is.")

    @cached_property
    def digest(self) -> str:
        return digest_of(self.data)

    @cached_property
    def layout(self) -> "Layout":
        """Return the text cut into sections, each with the character that it belongs to."""
        from engine.storage.campaign.layout import Layout

        (word,) = _spelled(("characters",), self._tree, {"characters": None})
        return Layout.of(self._text, word, list(self.campaign.characters))

    @property
    def lacks_own_keys(self) -> bool:
        """Say whether the file does not yet list a key that is known to be its owner's."""
        return not set(self._own_labels(())) <= set(listed_as_own(self._tree))

    def renamings(self, changes: Sequence[Change]) -> list[OwnKey]:
        """Return the owner's own keys that must be renamed before the file can hold these changes."""
        return [own for own in self.own_keys.found if any(map(own.is_needed_for, changes))]

    def holding(self, campaign: Campaign, old_blocks: Mapping[str, str]) -> "Document":
        """Return this document edited to hold `campaign`. `old_blocks` are the old blocks of those who return."""
        try:
            return self._holding(campaign, old_blocks)
        except Unpatchable:
            if not old_blocks:
                raise
            return self._holding(campaign, {})  # An old block need not fit the file as it is today.

    def _holding(self, campaign: Campaign, old_blocks: Mapping[str, str]) -> "Document":
        """Edit, and read the result back. A further pass mends what the one before implied."""
        document = self
        for _ in range(_PASSES):
            changes = diff(document.campaign, campaign)
            if not changes and not document.lacks_own_keys:
                return document
            try:
                layout = document._edited(changes, campaign, old_blocks)
                text = layout.text
                data = text.replace("\n", self._newline).encode()
                check_size(data, self.path)
                confirmed = document._confirmed(layout, changes, campaign)
                if confirmed:
                    confirmed.data, confirmed._text = data, text
                    return confirmed
                document = Document(self.path, data, self.schema._replace(own_keys=frozenset()))
                document.faults.check()
            except TooLarge as refusal:
                raise refusal.as_refused_edit() from None
            except Exception as error:
                raise Unpatchable(clean(str(error))) from error
            if list(document.campaign.characters) == list(campaign.characters):
                document.layout = layout
        where = ".".join(changes[0].path) if changes else LIST
        raise Unpatchable(f"{cite(where)} does not read back as it was written")

    def _confirmed(
        self, layout: "Layout", changes: Sequence[Change], campaign: Campaign
    ) -> "Document | None":
        """Return the document for an edited layout, if reading just what changed shows it to be right.

        Its bytes and text are left for the caller to set.
        """
        from engine.storage.campaign.excerpt import Excerpt

        if self.renamings(changes) or self.lacks_own_keys or self.schema.own_keys:
            return None
        context = ReadingContext(self.schema, Faults(self.path), OwnKeys(listed_as_own(self._tree)))
        try:
            found = Excerpt(changes, campaign).confirm(
                self.layout, layout, self._tree, list(self.campaign.characters), context
            )
        except (*MALFORMED, Refusal):
            return None
        if not found:
            return None
        document = copy(self)
        vars(document).pop("digest", None)
        document.campaign, document.layout = campaign, layout
        document.own_keys = copy(self.own_keys)
        document.own_keys.seen = self.own_keys.seen | context.own_keys.seen
        document._tree, added = found
        document._counts = self._counts.plus(added)
        document._counts.check(self.path)
        return document

    @cached_property
    def _counts(self) -> Counts:
        return count_signs(self._text)

    def _own_labels(self, renamed: Sequence[OwnKey]) -> list[str]:
        """Return what `own_keys` must list: the owner's keys that would pass for ours, but for those `renamed`."""
        labels = (own.label for own in self.own_keys.found if own.fits and own not in renamed)
        return list(dict.fromkeys(labels))

    def _edited(
        self, changes: Sequence[Change], campaign: Campaign, old_blocks: Mapping[str, str]
    ) -> "Layout":
        """Return a copy of the layout with the changes made in it."""
        from engine.storage.campaign.layout import Layout

        layout = Layout(self.layout.sections, self.layout.word)
        self._arrange_characters(layout, campaign, old_blocks)
        for own in self.renamings(changes):
            if own.path[0] == "characters":
                layout.rename(own.path[1], (layout.word, own.written), own.renamed)
            else:
                layout.rename(None, (own.written,), own.renamed)
        layout.edit(self._edits(changes, campaign, old_blocks))
        return layout

    @property
    def _blocks(self) -> dict[str, Tree]:
        """Return each character's data as it is written, by id."""
        return dict(zip(self.campaign.characters, self._tree.get(self.layout.word, ()), strict=True))

    def _arrange_characters(
        self, layout: "Layout", campaign: Campaign, old_blocks: Mapping[str, str]
    ) -> None:
        """Give a layout a block for each of a campaign's characters and no other, in their order."""
        from engine.storage.campaign.layout import Edit

        blocks = self._blocks
        if layout.word in self._tree and not any(section.owner for section in layout.sections):
            # They are written as `characters = [{...}]`, which cannot be added to in place.
            layout.edit([Edit(None, (layout.word,), None)])
            rewritten = {id: layout.new_block(id, block) for id, block in blocks.items()}
            layout.set_characters(list(blocks), rewritten)
        if list(blocks) != list(campaign.characters):
            arrivals = {
                id: layout.new_block(id, character_tree(character), old_blocks.get(id))
                for id, character in campaign.characters.items()
                if id not in blocks
            }
            layout.set_characters(list(campaign.characters), arrivals)

    def _edits(
        self, changes: Sequence[Change], campaign: Campaign, old_blocks: Mapping[str, str]
    ) -> "list[Edit]":
        """Return the edits that make the changes, and that write any id or own key which the file leaves unsaid."""
        from engine.storage.campaign.layout import Edit

        word, blocks = self.layout.word, self._blocks
        outline = cache(partial(outline_tree, self.campaign))

        def edit(path: "KeyPath", value: object) -> Edit:
            if path[0] != "characters":
                return Edit(None, _spelled(path, self._tree, outline()), value)
            id = path[1]
            known = character_tree(self.campaign.characters[id])
            return Edit(id, (word, *_spelled(path[2:], blocks[id], known)), value)

        returning = [id for id in campaign.characters if id in old_blocks and id not in blocks]
        edits = [Edit(id, (word, "id"), id) for id in returning]
        edits += [edit(("characters", id, "id"), id) for id, block in blocks.items() if block.get("id") != id]
        if any(change.path[0] == "calls" for change in changes):  # The file may have a name there for an id.
            edits.append(edit(("calls",), campaign.calls or None))
        labels = self._own_labels(self.renamings(changes))
        if labels != listed_as_own(self._tree):
            edits.append(Edit(None, (LIST,), labels or None))
        # Deletions go last, so that a heading is not dropped only to be wanted again.
        for change in sorted(changes, key=lambda change: change.after is None):
            if change.path[0] != "calls" and change.path != ROSTER and not change.is_character:
                edits.append(edit(change.path, change.after))
        return edits


def _spelled(path: "KeyPath", written: object, read: object) -> "KeyPath":
    """Spell a path into the data as it was `read` with the keys that are `written` in the file."""
    if not path or not isinstance(written, Mapping):
        return path
    if not isinstance(read, Mapping):
        read = {}
    key = path[0]
    if key not in written:
        # A key that was read as it is written is itself, however alike: the rows "1-2" and "12".
        respelled = (other for other in written if other not in read)
        key = next((other for other in respelled if fold(clean(other)) == fold(key)), key)
    return (key, *_spelled(path[1:], written.get(key), read.get(path[0])))
