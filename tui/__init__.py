"""Everything a person sees: the command, the screen and the SSH server. Private."""

import os

# Textual reads these as it is imported. At its default of 60 frames a second,
# a key would wait up to 16 ms to be painted.
os.environ.setdefault("TEXTUAL_FPS", "500")
# With the kitty keyboard protocol, a terminal leaves layouts and Shift to the program. Plain keys need no such care.
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
