"""Sequential patterns and the new terms in them, after the Hybride project."""
