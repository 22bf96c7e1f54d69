"""Finding, loading and checking rulesets."""
