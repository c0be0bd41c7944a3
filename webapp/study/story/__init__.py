"""The guided path: the whole lecture, one short chapter at a time."""
