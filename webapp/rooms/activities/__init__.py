"""The things that a room can do. Each is one class, with a template that has its kind's name."""
