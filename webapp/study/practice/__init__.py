"""The practice page, and the instructor's own puzzles."""
