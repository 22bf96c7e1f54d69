"""The Textual application, and the terminal that it runs on."""
