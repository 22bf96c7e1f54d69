"""The mouse, the text editor and floods of keys, down a real SSH channel."""

from engine.app.seat_client import SeatClient


def test_the_mouse_works_and_is_put_back_on_leaving(hosted):
    for number in range(30):
        hosted.play(f"note line <{number}>")
    mira = hosted.join("Mira").wheel("<29>", -9).shows("<0>").click("Ila", times=2).shows("┏━ Ila")
    mira.click("Esc close").press("ctrl+q").until(lambda: mira.closed)
    assert b"?1003h" not in mira.output
    assert mira.output.rfind(b"?1000l") > mira.output.rfind(b"?1000h") > 0


def test_keys_typed_ahead_of_the_text_editor_land_in_order(hosted):
    keys = [
        "tab",
        "P",
        *"wrld",
        "left",
        "left",
        "left",
        "o",
        "home",
        *"hello",
        "enter",
        "ctrl+s",
        ":",
        *"say done\r",
    ]
    hosted.join("Mira").press(*keys).shows("says: done")
    assert hosted.play.character("Mira")["private"] == "hello\nworld"


def test_a_flood_of_plain_keys_is_not_worked_on_key_by_key(hosted, monkeypatch):
    lines, complete = [], SeatClient.complete
    monkeypatch.setattr(
        SeatClient, "complete", lambda client, line: lines.append(line) or complete(client, line)
    )
    hosted.join("Mira").run("say " + "word " * 1919 + "last").shows("last").until(hosted.play.log)
    assert len(hosted.play.log()[0]["command"]) == 9603
    assert len(lines) < 100
