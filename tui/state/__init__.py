"""What one seat's screen holds between keys. Nothing here draws a pane."""
