"""Everything a person sees: the command, the screen and the SSH server. Private."""
