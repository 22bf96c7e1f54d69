"""What every layer uses: errors, people's text, limits and the user's folders."""
