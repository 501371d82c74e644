"""Commands that rebuild the tables and models shipped in the package."""
