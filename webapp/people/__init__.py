"""Who is calling: a device, the persons whom it holds, and staff."""
