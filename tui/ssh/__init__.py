"""Hosting a table over SSH. Only `serve` imports asyncssh."""
