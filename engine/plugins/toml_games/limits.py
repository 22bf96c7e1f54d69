"""The limits on a ruleset file, which may come from a stranger. docs/toml-reference.md states them."""

FILE_BYTES = 500_000
FIELDS = 500
COMMANDS = 200
# Of tables, named formulas, or a command's arguments, pools, outcomes or steps.
MEMBERS = 200
# Brackets, calls, `if`, `not` and formulas that name formulas.
NESTING = 30
TERM_DEPTH = 100
# In one formula, and in all those of one command.
TERMS = 10_000
# In all the derived fields, which are worked out whenever a sheet is read.
DERIVED_TERMS = 2_000
# In the whole file. A formula that several commands name counts for each.
FILE_TERMS = 30_000
FAULTS = 100
