"""Rate limits. Times are seconds on any clock that never jumps."""

from collections import OrderedDict

MAX_ADDRESSES = 4096


class Allowance:
    """A token bucket: `burst` at once, and `per_second` after that."""

    def __init__(self, burst: float, per_second: float, now: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._left = burst
        self._at = now

    def spend(self, now: float) -> bool:
        self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True

    def refund(self) -> None:
        self._left += 1


class Allowances:
    """An allowance for each address. Past `MAX_ADDRESSES`, the longest unheard is forgotten."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._by_address: OrderedDict[str, Allowance] = OrderedDict()

    def spend(self, address: str, now: float) -> bool:
        own = self._by_address.setdefault(address, Allowance(self._burst, self._per_second, now))
        self._by_address.move_to_end(address)
        if len(self._by_address) > MAX_ADDRESSES:
            self._by_address.popitem(last=False)
        return own.spend(now)

    def refund(self, address: str) -> None:
        if address in self._by_address:
            self._by_address[address].refund()


class Attempts:
    """Guesses at one kind of secret, by address and from all addresses together.

    An attempt is paid for before it is judged, so that many at once gain nothing, and refunded
    if it was right, so that a class joining through one router is never refused.
    """

    def __init__(self, each_per_minute: int, all_per_minute: int, now: float) -> None:
        self._each = Allowances(each_per_minute, each_per_minute / 60)
        self._all = Allowance(all_per_minute, all_per_minute / 60, now)

    def begin(self, address: str, now: float) -> bool:
        return self._each.spend(address, now) and self._all.spend(now)

    def succeeded(self, address: str) -> None:
        self._each.refund(address)
        self._all.refund()
