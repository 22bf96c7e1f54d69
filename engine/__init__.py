"""The game, with no terminal in it. Private: plugins and scripts import `tableside`."""
