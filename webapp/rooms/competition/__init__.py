"""The competition, in which students enter programs. Only webapp.rooms.kinds imports it."""
