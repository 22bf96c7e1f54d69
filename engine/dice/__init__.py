"""Dice: the notation, throwing them, and their exact odds."""
