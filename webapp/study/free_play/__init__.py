"""Playing alone: choosing a level, playing it, and looking back at it."""
