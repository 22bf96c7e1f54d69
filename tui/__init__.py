"""Everything a person sees: the command, the screen and the SSH server. Private."""

import os

# Textual reads these once, as it is imported. Each seat reduces its own colours (see `look`), and at the
# default of 60 frames a second, a key would wait up to 16 ms to be painted.
os.environ["TEXTUAL_COLOR_SYSTEM"] = "truecolor"
os.environ.setdefault("TEXTUAL_FPS", "500")
