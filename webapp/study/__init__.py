"""What a student does alone: free play, the story and practice."""
