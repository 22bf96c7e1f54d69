"""One command's transaction: its words, its draft of the campaign, and its report."""
