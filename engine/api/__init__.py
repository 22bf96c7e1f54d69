"""What a plugin is made of. The package `tableside` exports the public part."""
