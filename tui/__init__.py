"""Everything a person sees: the command, the screen and the SSH server. Private."""

import os

# Textual reads this as it is imported. At its default of 60 frames a second,
# a key would wait up to 16 ms to be painted.
os.environ.setdefault("TEXTUAL_FPS", "500")
