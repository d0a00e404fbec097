"""The secrets that people read and type."""

import hashlib
import secrets
import unicodedata

# No 0, 1, I, L, O or U, which are misread from a screen across a room.
ROOM_CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"


def new_room_code() -> str:
    return "".join(secrets.choice(ROOM_CODE_ALPHABET) for _ in range(8))


def new_pairing_code() -> str:
    return f"{secrets.randbelow(10**6):06}"


def new_token() -> str:
    return secrets.token_hex(16)


def tidy(typed: str) -> str:
    """A code as typed through a Japanese IME, in lower case or in groups, is the same code."""
    folded = unicodedata.normalize("NFKC", typed).upper()
    return "".join(c for c in folded if c.isascii() and c.isalnum())


def digest(secret: str) -> str:
    """Secrets are stored and looked up by digest, so neither the file nor timing gives one away."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
