"""What a seat may know, stripped of the rest. Whatever shows a view has nothing to hide."""
