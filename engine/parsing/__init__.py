"""From a typed line to a call; and the completion, forms and help that come from the same declarations."""
