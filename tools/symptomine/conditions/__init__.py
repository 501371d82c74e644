"""When, where and how often, and the method of Lee and Koh that finds more symptoms."""
