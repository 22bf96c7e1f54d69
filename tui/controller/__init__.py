"""What each key, click and answer does."""
