"""A seat in a browser. The server renders HTML from a `SeatClient`, and the page's script only puts it in place."""
