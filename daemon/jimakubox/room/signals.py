"""How the room tells its attachments of a change."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

log = logging.getLogger(__name__)

Value = TypeVar("Value")


class Signal(Generic[Value]):
    """Receivers run on the event loop, in the order connected, and must not block."""

    def __init__(self) -> None:
        self._receivers: list[Callable[[Value], object]] = []

    def connect(self, receiver: Callable[[Value], object]) -> None:
        self._receivers.append(receiver)

    def emit(self, value: Value) -> None:
        for receiver in tuple(self._receivers):
            try:
                receiver(value)
            except Exception:
                # One broken output must not stop the captions on the others.
                log.exception("%r failed", receiver)
