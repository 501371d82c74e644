"""Tables of many diseases, in the formats that other programs read."""
