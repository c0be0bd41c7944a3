"""A finished game, for anyone who has its link."""
