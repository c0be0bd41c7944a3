"""A lesson: a text file of steps that a room goes through on one key."""
