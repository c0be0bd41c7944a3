"""What every page needs from a request, and for its response."""
