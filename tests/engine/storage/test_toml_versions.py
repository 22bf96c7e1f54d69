"""TOML 1.1, which is why tomli and tomlkit have the lower bounds that they do."""

SHEET = """\
rules = "tavern-tales"

[[characters]]
name = "Zo\\xeb"
tavern-tales = {
  brawn = 1, # a gift
  mind = 2,
}
"""


def test_toml_1_1_is_read_and_stays_as_written_through_an_edit(campaign):
    play = campaign(SHEET, "set Zoë mind=3")
    assert "{\n  brawn = 1, # a gift\n  mind = 3,\n}" in play.path.read_text()
    assert play.reopen().character("Zoë")["sheet"]["mind"] == 3
