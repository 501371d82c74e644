"""One reader for each file format. Each yields records, and a `Broken` for what it cannot read."""
