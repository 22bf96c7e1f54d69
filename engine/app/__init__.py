"""An open game, one seat's client, and who is invited."""
