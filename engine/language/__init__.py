"""The command language: how a command is declared, and how a typed line is read against that."""
