"""A wing: students enter their own programs. Only webapp.rooms.kinds imports it."""
