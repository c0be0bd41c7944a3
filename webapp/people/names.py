"""The names that students type, and those that they are given."""

import re
import secrets
import unicodedata

from anyascii import anyascii

from game import Refusal

LONGEST_NAME = 30
APOSTROPHES = "[\u2018\u2019\u02bc\u2032\u00b4`]"  # what keyboards give in place of a straight one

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


def new_alias() -> str:
    return f"{secrets.choice(MOODS.split())} {secrets.choice(ANIMALS.split())}"


def one_line(typed: str) -> str:
    """The text on one line, without control characters or any that reverse the text around it."""
    joiners = "\u200c\u200d"  # Persian and emoji need these two
    line = " ".join(typed.split())
    return (
        line if line.isprintable() else "".join(c for c in line if c.isprintable() or c in joiners)
    )


def as_name(typed: str, longest: int = LONGEST_NAME) -> str:
    name = one_line(typed)
    if len(name) <= 4 * longest:  # joining accents to letters takes the square of their number
        name = unicodedata.normalize("NFC", name).strip()
    if not 1 <= len(name) <= longest:
        raise Refusal(f"A name needs 1 to {longest} characters.")
    return name


def searchable(text: str) -> str:
    """Text as a search for a name compares it: in plain Latin letters and digits.

    >>> searchable("Zoë O’Brien") == searchable("zoe o'brien"), searchable("Łukasz Søren")
    (True, 'lukaszsoren')
    """
    return "".join(filter(str.isalnum, anyascii(text).lower()))


def key_of(name: str) -> str:
    """What makes two names the same student. It is stored, so a change needs a migration.

    >>> key_of("AB 123") == key_of("ab123"), key_of("O’Brien")
    (True, "o'brien")
    """
    folded = unicodedata.normalize("NFKC", re.sub(APOSTROPHES, "'", name)).casefold()
    return "".join(filter(str.isprintable, "".join(folded.split())))
