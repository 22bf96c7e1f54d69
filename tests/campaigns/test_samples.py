"""Every sample campaign is sound, and whatever it tells the game master to type works."""

import re
import shutil

import pytest

from engine.app.validation import validate
from engine.model.links import links_in
from tests.support import ROOT, Play

SAMPLES = sorted((ROOT / "campaigns").glob("*.toml"))
ADVENTURES = [path for path in SAMPLES if path.stem != "starter"]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@each(SAMPLES)
def test_it_validates_and_all_that_it_prepares_runs(path, tmp_path):
    assert validate(path).found == []
    play = Play(tmp_path / shutil.copy(path, tmp_path))
    with play.game:
        prepared = play.game.campaign
        for name in prepared.records.get("encounters", {}):
            before = len(play.show()["characters"])
            play(f"encounter {name}")
            assert len(play.show()["characters"]) > before
        for name in prepared.records.get("tables", {}):
            assert not any("{" in play(f"draw {name}")["outcome"] for _ in range(12))
        for name in prepared.records.get("macros", {}):
            play(name)


@each(SAMPLES)
def test_it_plays_through_from_its_pages_and_keeps_them_from_players(path, tmp_path):
    play = Play(tmp_path / shutil.copy(path, tmp_path))
    with play.game:
        player, *_, hidden = (character["name"] for character in play.show()["characters"])
        assert hidden not in str(play.show(player))
        assert play("pages", player)["pages"] == []
        was_met = False
        for title in play.game.campaign.records["pages"]:
            page = play.client().journal.page(title)
            assert set(page.links) == {link.target for link in links_in(page.markdown)}
            for line in re.findall("`(.+?)`", page.markdown):
                if play(line).get("open"):
                    play("stand")
                was_met |= hidden in str(play.show(player))
            assert title == "Guide" or "`" not in play(f'page "{title}" as=party')["markdown"]
        assert was_met


@pytest.mark.parametrize("path", sorted(ROOT.glob("campaigns/rulesets/*.toml")), ids=lambda path: path.stem)
def test_the_commands_at_the_head_of_an_example_ruleset_run(path, campaign, tmp_path):
    shutil.copytree(path.parent, tmp_path / "rulesets")
    lines = re.findall(r"^#   (.+?)(?:  .*)?$", path.read_text(), re.MULTILINE)
    assert campaign(path.stem, *lines).log()[-1]["command"] == lines[-1]
