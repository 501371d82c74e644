"""What a text mentions, where, and whether it affirms it."""
