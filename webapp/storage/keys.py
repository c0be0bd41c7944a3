"""Random names for rows and links."""

import secrets


def new_token() -> str:
    """96 random bits, safe in a URL."""
    return secrets.token_urlsafe(12)
