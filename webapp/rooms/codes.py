"""Codes that people type, and the names that students are given."""

import random
import secrets
import unicodedata

from anyascii import anyascii
from werkzeug.routing import BaseConverter

from game import Refusal

ALPHABET = "CFHJKMNPRTWXY3479"  # no vowels to spell with, and no two that look alike
ROOM_CODE_LENGTH, PERSONAL_CODE_LENGTH, LONGEST_NAME = 6, 12, 30

MOODS = """Agile Amber Bold Brave Breezy Bright Brisk Calm Candid Cheery Clever Cosmic Cosy Curious
Daring Dapper Eager Fabled Fair Fearless Fleet Gallant Gentle Glad Grand Happy Hardy Hopeful Jaunty
Jolly Keen Kind Lively Loyal Lucky Lunar Mellow Merry Mighty Misty Nifty Nimble Noble Patient Plucky
Polar Proud Quick Quiet Rapid Ready Regal Serene Sharp Silver Snowy Solar Spry Steady Sunny Swift
Tidy Witty Zesty"""
ANIMALS = """Alpaca Badger Bison Camel Cheetah Condor Crane Cricket Dingo Dolphin Dove Eagle Egret
Elk Emu Falcon Ferret Finch Fox Gazelle Gecko Giraffe Hare Hawk Heron Ibex Ibis Iguana Jaguar Jay
Kestrel Koala Lark Lemur Leopard Llama Lynx Magpie Marmot Moose Narwhal Newt Ocelot Orca Osprey
Otter Owl Panda Parrot Pelican Penguin Puffin Quail
Rabbit Raven Robin Salmon Seal Sparrow Swan Tiger Toucan Wombat Wren"""


def new_code(length: int, seed: str | None = None) -> str:
    """The same secret seed gives the same code."""
    letters = random.Random(seed) if seed else secrets
    return "".join(letters.choice(ALPHABET) for _ in range(length))


def as_code(typed: str) -> str:
    """
    >>> as_code(" kx7 m-3 ")
    'KX7M3'
    """
    return "".join(letter for letter in typed[:100].upper() if letter.isalnum())


class CodeConverter(BaseConverter):
    """A room's code in an address, however it was typed."""

    def to_python(self, value: str) -> str:
        return as_code(value)


def new_alias() -> str:
    return f"{secrets.choice(MOODS.split())} {secrets.choice(ANIMALS.split())}"


def as_name(typed: str, longest: int = LONGEST_NAME) -> str:
    """A name on one line, without control characters or any that reverse the text around it."""
    joiners = "\u200c\u200d"  # Persian and emoji need these two
    words = unicodedata.normalize("NFC", typed).split()
    name = "".join(c for c in " ".join(words) if c.isprintable() or c in joiners).strip()
    if not 1 <= len(name) <= longest:
        raise Refusal(f"A name needs 1 to {longest} characters.")
    return name


def searchable(text: str) -> str:
    """Text as a search for a name compares it: in plain Latin letters and digits.

    >>> searchable("Zoë O’Brien") == searchable("zoe o'brien"), searchable("Łukasz Søren")
    (True, 'lukaszsoren')
    """
    return "".join(filter(str.isalnum, anyascii(text).lower()))
