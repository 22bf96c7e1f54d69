import pytest


@pytest.fixture
def write(tmp_path):
    """Write the ruleset `mine`, by default in format 2."""

    def write(text, format=2):
        path = tmp_path / "rulesets" / "mine.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"format = {format}\n{text}", encoding="utf-8")
        return path

    return write


@pytest.fixture
def game(write, campaign):
    """Start a campaign of Ada and the NPC Brute under this ruleset, and play any lines given."""

    def start(text, *lines):
        write(text)
        return campaign("mine", "add Ada hp=10", "add Brute npc hp=20", *lines)

    return start
