"""Pages of Markdown, from the campaign file and from a vault, as each seat may read them."""
