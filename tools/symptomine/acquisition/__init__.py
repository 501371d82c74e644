"""Bring papers from the services into an index."""
