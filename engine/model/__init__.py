"""A campaign and its log entries, as plain immutable data."""
