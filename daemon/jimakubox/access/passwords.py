"""The coordinator's password. There is no default one."""

import hashlib
import hmac
import secrets
import sqlite3
import unicodedata

from jimakubox.errors import UserError
from jimakubox.store.database import get_state, set_state

MIN_LENGTH = 10
MAX_LENGTH = 200
# 16 MB, which a Pi can spare while captioning. OWASP lists these among its equal choices.
_COST = {"n": 2**14, "r": 8, "p": 5}


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise UserError(
            f"Choose a password of {MIN_LENGTH} to {MAX_LENGTH} characters.",
            f"パスワードは{MIN_LENGTH}〜{MAX_LENGTH}文字にしてください。",
        )
    salt = secrets.token_hex(16)
    return f"scrypt:{salt}:{_derive(password, salt)}"


def matches(password: str, stored: str) -> bool:
    _, salt, expected = stored.split(":")
    return hmac.compare_digest(_derive(password, salt), expected)


def stored_hash(db: sqlite3.Connection) -> str | None:
    stored: str | None = get_state(db, "password")
    return stored


def store_hash(db: sqlite3.Connection, hashed: str) -> None:
    set_state(db, "password", hashed)


def _derive(password: str, salt: str) -> str:
    # The same keys give full-width letters when the IME is on.
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    return hashlib.scrypt(typed, salt=bytes.fromhex(salt), **_COST).hex()
