"""Text that Whisper makes up when it is given sound without speech.

Its stock sign-offs can come with high probability, but its attention rests on no sound while it
writes them. That tells them from a lecturer who really says the same words.
"""

from statistics import fmean

from jimakubox.recogniser.whisper.words import Word, spoken

# Shares of attention on a token's own sound. Spoken tokens have about a half.
UNHEARD = 0.08
BARELY_HEARD = 0.25
NO_SPEECH = 0.5


def believed(words: list[Word], no_speech: float) -> list[Word]:
    """The words without any made-up ending, or none if the sound was not speech."""
    focus = {
        index: fmean(node.origin.focus for node in word)
        for index, word in enumerate(words)
        if spoken(word)
    }
    if focus and no_speech > NO_SPEECH and fmean(focus.values()) < BARELY_HEARD:
        return []
    # The ending to cut is the one that, taken together, falls furthest short of being heard.
    keep, worst, shortfall = len(words), 0.0, 0.0
    for index in reversed(focus):
        shortfall += UNHEARD - focus[index]
        if shortfall > worst:
            keep, worst = index, shortfall
    return words[:keep]
