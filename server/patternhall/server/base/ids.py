"""Random codes for rooms, players, tokens and links."""

import base64
import hashlib
import re
from random import Random
from unicodedata import normalize

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
"""No 0, O, 1, I or L, because codes get read aloud and typed."""
ROOM_LENGTH = 10
"""49 bits."""
LINK_LENGTH = 12
RECOVERY_LENGTH = 20
"""99 bits, since it never expires."""

_SEPARATORS = re.compile(r"[\W_]")
_IN_A_LINK = re.compile(r"/(?:r|room|watch|replay|review|t|tournament|link)/([\w-]+)(?![\w-]|/\w)")
_ROOM = re.compile(f"[{ALPHABET}]{{{ROOM_LENGTH}}}")


def new_code(rng: Random, length: int = ROOM_LENGTH) -> str:
    return "".join(rng.choices(ALPHABET, k=length))


def new_player_id(rng: Random) -> str:
    return rng.randbytes(8).hex()


def new_token(rng: Random) -> str:
    return base64.b32encode(rng.randbytes(25)).decode().lower()


def token_for(link: str, key: str) -> str:
    """Make the token for a link, which only the client that chose `key` can have made again."""
    digest = hashlib.sha256(f"{link} {key}".encode()).digest()
    return base64.b32encode(digest[:25]).decode().lower()


def tidy(typed: str) -> str:
    """Spell a code as we do. It may have any case, spaces and punctuation, or be in a link."""
    text = normalize("NFKC", typed)
    link = _IN_A_LINK.search(text)
    return _SEPARATORS.sub("", link[1] if link else text).upper()


def is_room_code(code: str) -> bool:
    return _ROOM.fullmatch(code) is not None


def hashed(secret: str) -> str:
    """What the store holds of a secret. Ours are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()
