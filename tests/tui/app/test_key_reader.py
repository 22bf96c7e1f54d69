from engine.base.folders import state_folder
from tui.app.key_reader import KeyReader


def test_a_fault_in_the_parser_is_logged_once_and_costs_no_other_keys():
    beyond_unicode = b"\x1b[97;1;9999999u"
    messages = KeyReader().read(b"ab" + beyond_unicode * 2 + b"\x1b[Acd")
    assert [getattr(message, "text", None) or message.key for message in messages] == ["ab", "up", "cd"]
    assert (state_folder() / "crashes.log").read_text().count("Traceback") == 1
