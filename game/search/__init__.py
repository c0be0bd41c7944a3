"""Exact searches for perfect play, each against one learner. They know nothing of boards."""
