"""The library of tables and creatures, and the readers that bring other people's files into it."""
