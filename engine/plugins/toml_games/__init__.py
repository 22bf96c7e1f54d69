"""Rulesets without code: their formulas, how they are read from a file, and how they are played.

docs/toml-games.md describes the format. `engine.plugins.toml_rulesets` is the way in.
"""
