"""What silence does to a lecture: it ends one, and lets the next start by itself. No I/O."""

from jimakubox.speech import to_samples

ENDS_LECTURE = to_samples(15 * 60)
# An editor who stays connected through an exercise or a test has not gone home.
ENDS_ATTENDED_LECTURE = to_samples(60 * 60)
ALLOWS_NEXT_LECTURE = to_samples(2 * 60)


class Silence:
    def __init__(self, now: int) -> None:
        self.since = now
        # The talk that follows a lecture does not start another while an editor is there.
        self.ended_by_hand = False

    def tick(self, now: int, *, attended: bool) -> bool:
        """Whether it has lasted long enough to end a lecture."""
        length = now - self.since
        if not attended or length > ALLOWS_NEXT_LECTURE:
            self.ended_by_hand = False
        return length > (ENDS_ATTENDED_LECTURE if attended else ENDS_LECTURE)
