"""The credentials that are valid now. No I/O: whoever owns it saves `stored()` when it changes."""

import hmac
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from enum import IntEnum
from itertools import count
from typing import Any

from jimakubox.access.codes import digest, new_pairing_code, new_room_code, new_token, tidy

PAIRING_CODE_SECONDS = 60
LINK_SECONDS = 15 * 60
COORDINATOR_SECONDS = 12 * 3600
WRONG_GUESSES_PER_CODE = 10


class Role(IntEnum):
    """Each may do all that the ones before it may."""

    ANYONE = 0
    VIEWER = 1
    EDITOR = 2
    COORDINATOR = 3


@dataclass(frozen=True, slots=True)
class Pairing:
    id: str
    name: str
    paired_at: float


class Keyring:
    def __init__(
        self, stored: Mapping[str, Any], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._clock = clock
        self._key: str = stored.get("key") or new_token()
        # Opens lectures that have no course.
        self.room_code: str = stored.get("room_code") or new_room_code()
        self._pairings = {key: Pairing(**p) for key, p in stored.get("pairings", {}).items()}
        # The rest lives in memory only, and ends with the process: digest -> deadline.
        self._links: dict[Role, dict[str, float]] = {Role.EDITOR: {}, Role.COORDINATOR: {}}
        self._coordinators: dict[str, float] = {}
        self._code, self._code_deadline, self._wrong_guesses = "", 0.0, 0

    def stored(self) -> dict[str, Any]:
        pairings = {key: asdict(pairing) for key, pairing in self._pairings.items()}
        return {"key": self._key, "room_code": self.room_code, "pairings": pairings}

    def viewer_token(self, room_code: str) -> str:
        """What a viewer's cookie holds. Unlike the code itself, it is too long to guess."""
        return hmac.new(self._key.encode(), room_code.encode(), "sha256").hexdigest()[:32]

    def opens(self, tokens: Iterable[str], room_code: str) -> bool:
        return digest(self.viewer_token(room_code)) in map(digest, tokens)

    def change_room_code(self) -> None:
        self.room_code = new_room_code()

    @property
    def pairing_code(self) -> str | None:
        """The code to show at the box, until it is used or runs out."""
        return self._code if self._code and self._clock() < self._code_deadline else None

    def issue_pairing_code(self) -> str:
        self._code, self._wrong_guesses = new_pairing_code(), 0
        self._code_deadline = self._clock() + PAIRING_CODE_SECONDS
        return self._code

    def issue_link(self, role: Role) -> str:
        """A single-use secret for an address printed on the console."""
        secret = new_token()
        self._links[role] = self._unexpired(self._links[role])
        self._links[role][digest(secret)] = self._clock() + LINK_SECONDS
        return secret

    def use_link(self, role: Role, secret: str) -> bool:
        return self._links[role].pop(digest(secret), 0.0) > self._clock()

    def pair(self, secret: str, name: str) -> str | None:
        """Trade the pairing code, or an editor's link, for a token that lasts until revoked."""
        if not (self.use_link(Role.EDITOR, secret) or self._use_code(secret)):
            return None
        taken = {pairing.name for pairing in self._pairings.values()}
        number = next(str(n) for n in count(1) if str(n) not in taken)
        token = new_token()
        self._pairings[digest(token)] = Pairing(new_token()[:12], name or number, time.time())
        return token

    def pairing_of(self, token: str) -> Pairing | None:
        return self._pairings.get(digest(token))

    def pairings(self) -> list[Pairing]:
        return list(self._pairings.values())

    def revoke(self, pairing_id: str) -> None:
        self._pairings = {k: p for k, p in self._pairings.items() if p.id != pairing_id}

    def admit_coordinator(self) -> str:
        token = new_token()
        self._coordinators = self._unexpired(self._coordinators)
        self._coordinators[digest(token)] = self._clock() + COORDINATOR_SECONDS
        return token

    def is_coordinator(self, token: str) -> bool:
        return self._coordinators.get(digest(token), 0.0) > self._clock()

    def dismiss_coordinator(self, token: str) -> None:
        self._coordinators.pop(digest(token), None)

    def dismiss_other_coordinators(self, token: str) -> None:
        self._coordinators = {k: at for k, at in self._coordinators.items() if k == digest(token)}

    def _use_code(self, typed: str) -> bool:
        code = self.pairing_code
        right = code is not None and digest(tidy(typed)) == digest(code)
        self._wrong_guesses += not right
        if right or self._wrong_guesses >= WRONG_GUESSES_PER_CODE:
            self._code = ""
        return right

    def _unexpired(self, deadlines: dict[str, float]) -> dict[str, float]:
        return {key: at for key, at in deadlines.items() if at > self._clock()}
