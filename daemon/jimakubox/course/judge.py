"""How likely it is that some words were really a course's term: a small logistic model."""

import math

from rapidfuzz.distance import Indel

from jimakubox.align.odds import Evidence, log_odds, logit
from jimakubox.course.terms import Origin
from jimakubox.course.topic import Topic
from jimakubox.course.vocabulary import Suspect, Vocabulary
from jimakubox.language.base import ZIPF_OF_CERTAINTY

WEIGHTS_FILE = "term-matching.json"

# The chance above which a match is fixed, and above which it is offered to the editor.
SURE = 0.6
DOUBTFUL = 0.15
# An editor has had to fix this term before, which is worth this many nats.
_LEARNED = 2.5
_TYPED = 1.0
_RAREST = 2.0
_ORDINARY = 3.5
_CONFIDENT = 0.9


def evidence(vocabulary: Vocabulary, topic: Topic, suspect: Suspect) -> Evidence:
    language, words = vocabulary.ear.language, suspect.words
    zipfs = [max(_RAREST, language.frequency(token.word)) for token in words]
    confidences = [token.confidence for token in words]
    term_words = [word for word in language.words(suspect.spelling) if word.reading]
    return {
        "bias": 1.0,
        "distance": suspect.distance / 5,
        "distance_per_phoneme": suspect.distance / len(suspect.said),
        "same_sound": suspect.distance == 0,
        "log_phonemes": math.log(len(suspect.said)),
        "oddness": min(15.0, sum(ZIPF_OF_CERTAINTY - zipf - 2 for zipf in zipfs)) / 3,
        "rarest_word": min(zipfs) / 2,
        "one_word": len(words) == 1,
        "unknown_word": any(not token.word.is_known for token in words),
        "begins_dependent": not words[0].word.is_content,
        "ends_dependent": not words[-1].word.is_content,
        "ends_nominal": words[-1].word.is_nominal,
        "lowest_confidence": logit(min(confidences)) / 2,
        "mean_confidence": logit(sum(confidences) / len(confidences)) / 2,
        "letters_shared": Indel.normalized_similarity(suspect.heard, suspect.spelling),
        "heard_is_term": suspect.heard_is_term,
        "log_uses": math.log(suspect.term.count),
        "term_prior": math.log(1000 * topic.share * suspect.term.count / (vocabulary.uses + 50)),
        "on_topic": math.log(topic.share / 0.2),
        "term_frequency": min(map(language.frequency, term_words), default=0) / 2,
    }


def chance_of(vocabulary: Vocabulary, topic: Topic, suspect: Suspect) -> float:
    odds = log_odds(WEIGHTS_FILE, evidence(vocabulary, topic, suspect))
    odds += {Origin.LEARNED: _LEARNED, Origin.TYPED: _TYPED}.get(suspect.term.origin, 0.0)
    chance = 1 / (1 + math.exp(-max(-30.0, odds)))
    if suspect.heard.casefold() in map(str.casefold, suspect.term.heard_as):
        chance = max(chance, DOUBTFUL if _is_ordinary(vocabulary, suspect) else SURE)
    return min(chance, (SURE + DOUBTFUL) / 2) if _needs_a_person(vocabulary, suspect) else chance


def _needs_a_person(vocabulary: Vocabulary, suspect: Suspect) -> bool:
    """However good the match, these are never changed unseen."""
    words = [token.word for token in suspect.words]
    if suspect.heard_is_term or any(w.negates and w.plain not in suspect.spelling for w in words):
        return True
    if any(letter.isdigit() and letter not in suspect.spelling for letter in suspect.heard):
        return True
    confident = min(token.confidence for token in suspect.words) >= _CONFIDENT
    # One correction of 以外 to 意外 says little about the next 以外.
    learned = suspect.term.origin is Origin.LEARNED
    return (learned or (confident and len(words) == 1)) and _is_ordinary(vocabulary, suspect)


def _is_ordinary(vocabulary: Vocabulary, suspect: Suspect) -> bool:
    """Words that the lecturer may well say one day, such as 公園 or "a rock"."""
    words = [token.word for token in suspect.words if token.word.is_content]
    return len(words) <= 1 and all(vocabulary.ear.language.frequency(w) >= _ORDINARY for w in words)
