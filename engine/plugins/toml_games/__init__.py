"""Rulesets without code. docs/toml-games.md describes the format; `plugins/toml_rulesets.py` is the way in.

- The language: `formulas` is its syntax tree. `formula_parser` and `formula_checks` read it, `names` gives
  each @name its meaning, `evaluation` works it out, and `notation` turns it into dice.
- What a file declares: `values`, `rolls`, `steps`, `commands`, `events`, `conditions` and a sheet's `layout`.
  `verbs` has what a step can do.
- Reading a file: `ruleset_reader` calls the other readers, which report their faults to a `ruleset_file`.
  `band_checks` and `trials` then try the rolls.
- Playing: a command or one of the `hooks` makes a PlayMoment (`moments`), from which `rolling`, `judge`,
  `headings` and `changes` take their values.
"""
