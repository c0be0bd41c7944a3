"""Codes that people type."""

import random
import secrets

ALPHABET = "CFHJKMNPRTWXY3479"  # no vowels to spell with, and no two that look alike
ROOM_CODE_LENGTH = 6


def new_code(length: int, seed: str | None = None) -> str:
    """A random code. The same secret seed gives the same one."""
    letters = random.Random(seed) if seed else secrets
    return "".join(letters.choice(ALPHABET) for _ in range(length))


def as_code(typed: str) -> str:
    """A typed code, in capitals and without spaces or signs.

    >>> as_code(" kx7 m-3 ")
    'KX7M3'
    """
    return "".join(letter for letter in typed[:100].upper() if letter.isalnum())
