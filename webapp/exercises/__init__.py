"""Proof puzzles and drills: dealing one, marking its answers, and its page in every venue."""
