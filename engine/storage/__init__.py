"""The campaign file and its history, on disk."""
