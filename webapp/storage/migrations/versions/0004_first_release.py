"""The oldest format that can be upgraded: that of version 0.1.0."""

revision = "0004"
down_revision = None
