"""Which findings of a disease come first."""
