from jimakubox.speech import Heard, to_samples

WORD = to_samples(0.4)


def spoken(script, start=0):
    """Words parted by |, each 0.4 s long. A ? after one marks it doubtful; ... is 3 s unheard."""
    words = []
    for text in script.split("|"):
        if text == "...":
            start += to_samples(3)
            continue
        confidence = 0.35 if text.endswith("?") else 0.99
        words.append(Heard(text.removesuffix("?"), start, start + WORD, confidence))
        start += WORD
    return words


def in_english(script, start=0):
    return spoken("|".join(w if w == "..." else f" {w}" for w in script.split()), start)


def text_of(words):
    return "".join(word.text for word in words).strip()
