"""Dice: the notation, rolling it, and counting its chances."""
