"""Makes written Japanese sound spoken: fillers at measured frequencies, repeats and repairs."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from jimakubox.language import Language, Role, kana
from jimakubox.training.texts import Run, Sentence
from jimakubox.triage.redundancy import ABANDONED, ASIDE, FILLER

_FILLER = re.compile(
    "え[ーぇ]*っ?と[ー]?|え[ーぇ]*|まあ|ま[ーぁっ]?|あの[ー]?|その[ー]?|こう|なんか|あ[ーぁ]*|[いうおん]ー"
)
# Other ways in which transcribers and recognisers write the same sounds.
_SPELLINGS = {
    "えー": ["ええ", "えーー", "え〜", "エー"],
    "えーと": [
        "ええと",
        "えーとー",
        "えーとですね",
        "えっとですね",
        "ええっと",
        "えっとー",
        "えと",
    ],
    "あの": ["あのー", "あのー", "あのう", "あのぉ", "あのですね"],
    "その": ["そのー", "そのー", "そのう"],
    "まあ": ["まぁ", "まー"],
    "あー": ["うーん", "んー", "うーんと", "んーと", "ああ"],
}
_ASIDES = ["いや", "あ、いや", "失礼", "もとい", "あ、ごめんなさい", "あ、すみません", "あ、違う"]
_PARTICLES = "はがをにでとものへ"
# Said twice on purpose, or only sounding like a filler.
_DELIBERATE = """
    一つ一つ ひとつひとつ 一人一人 ひとりひとり 一歩一歩 どんどん だんだん まあまあ まあまあの
    まあまあです まあまあ良い そろそろ いろいろ もっともっと ずっとずっと とてもとても まだまだ
    毎日毎日 毎回毎回 毎年毎年 何度も何度も 少しずつ少しずつ ゆっくりゆっくり 繰り返し繰り返し
    長い長い 小さな小さな 本当に本当に 次から次へと ますます それぞれ わざわざ よくよく 昔々
    その時その時 その場その場で あの手この手で ああいう こういう こうして こうすると こうなると
    そのまま そのうち あのとき あのころ あのような あの人は あの建物の あの話は まず また なんとか
    ええ、そうです。 はい、 いいえ、 いや、 あと、 さて、 では、 じゃあ、 でも、 だから、 つまり、
""".split()  # noqa: SIM905

# Per phrase. The talks have a filler in about one phrase of twenty; lectures have more.
_FILLER_RATE = 0.08
_REPEAT_RATE = 0.02
_FALSE_START_RATE = 0.016
_REPAIR_RATE = 0.008
_MISHEARD_RATE = 0.1
_GASP_RATE = 0.05
_DELIBERATE_RATE = 0.03


class Injector:
    def __init__(self, language: Language, counts: Mapping[str, int], seed: int) -> None:
        self._language = language
        self._chance = Random(seed)
        # An entry such as えーまあ is two fillers running; one such as を is no filler at all.
        split = {text: _FILLER.findall(text) for text in counts}
        self._fillers = [parts for text, parts in split.items() if "".join(parts) == text]
        self._weights = [counts["".join(parts)] for parts in self._fillers]
        self._nouns = ["これ"]

    def spoken(self, sentence: Sentence) -> Sentence:
        runs: Sentence = []
        for run in sentence:
            text, roll = run.text, self._chance.random
            if text.startswith(("この", "その")) and roll() < 0.3:
                text = "あの" + text[2:]
            if roll() < _DELIBERATE_RATE:
                runs.append(Run(self._chance.choice(_DELIBERATE)))
            stumble = self._stumble(text)
            runs += stumble
            if not runs and roll() < _GASP_RATE:
                runs.append(Run(self._chance.choice(["あ", "あ、", "あっ"]), FILLER))
            if roll() < _FILLER_RATE * (3 if stumble or not runs else 1):
                runs += self._filler(text)
            runs.append(Run(text, run.kind))
        return runs

    def _filler(self, following: str) -> Sentence:
        (parts,) = self._chance.choices(self._fillers, self._weights)
        runs = []
        for part in parts:
            if part in _SPELLINGS and self._chance.random() < (0.5 if part != "えー" else 0.15):
                part = self._chance.choice(_SPELLINGS[part])
            runs.append(Run(part + ("、" if self._chance.random() < 0.5 else ""), FILLER))
        next_word = self._language.words(following)[0]
        if self._language.may_be_meant([self._language.words(runs[-1].text)[-1], next_word]):
            runs[-1] = Run(runs[-1].text + "、", FILLER)
        return runs

    def _stumble(self, phrase: str) -> Sentence:
        bare = phrase.rstrip("、")
        words = self._language.words(bare)
        if not bare.isalpha() or words[0].pos.startswith(("副詞", "形容詞")):
            return []
        first, roll, pick = words[0], self._chance.random, self._chance.choice
        comma = "、" if roll() < 0.7 else ""
        noun, particle = bare[: words[-1].start], words[-1].plain
        is_marked_noun = (
            1 < len(words) < 5 and particle in _PARTICLES and all(w.is_nominal for w in words[:-1])
        )
        if is_marked_noun:
            self._nouns.append(noun)
        if roll() < _REPEAT_RATE * (1 if first.is_nominal else 2):
            return [Run(bare + comma, ABANDONED)]
        if roll() < _FALSE_START_RATE and len(first.reading) > 2:
            if len(words) > 1 and len(first.text) > 1 and first.is_nominal and roll() < 0.5:
                return [Run(first.text + "、", ABANDONED)]
            stump = re.match(f"(.[ャュョァィェォ]?){{{pick([1, 2])}}}", first.reading)
            sound = (stump[0] if stump else first.reading[0]).rstrip("ッ") + pick(["", "", "ッ"])
            return [
                Run((sound if bare.startswith(sound) else kana.hiragana(sound)) + "、", ABANDONED)
            ]
        if is_marked_noun and roll() < _REPAIR_RATE * 4:
            if roll() < 0.5:
                return [Run(noun + pick(_PARTICLES.replace(particle, "")) + "、", ABANDONED)]
            slip = pick(self._nouns) + pick([particle, particle, ""])
            return [Run(slip + "、", ABANDONED), Run(pick(_ASIDES) + "、", ASIDE)]
        return []


def misheard(language: Language, sentence: Sentence, chance: Random) -> Sentence:
    """Gives a few phrases a wrong spelling of the right sound, as a recogniser would."""
    runs = []
    for run in sentence:
        spellings = list(language.spellings(run.text)) if chance.random() < _MISHEARD_RATE else []
        # A recogniser mistakes words, but seldom writes a particle in kanji.
        ending = "".join(word.text for word in language.words(run.text) if not word.is_content)
        spellings = [spelling for spelling in spellings if spelling.endswith(ending)]
        usable = spellings and run.text.isalpha()
        runs.append(Run(chance.choice(spellings), run.kind) if usable else run)
    return runs


def unpunctuated(language: Language, sentence: Sequence[Run]) -> Sentence:
    """As an engine that writes no marks would give it.

    A sentence that ends in a noun keeps its stop. Nobody speaks so, and it would teach the
    chunker to end sentences inside compounds.
    """
    runs = [
        Run(re.sub(r"[、。，「」『』？！…]|[,.?!](?![0-9])", "", run.text), run.kind)
        for run in sentence
    ]
    last = language.words(runs[-1].text)[-1:]
    if not language.space and last and last[0].is_nominal and last[0].role is not Role.DEPENDENT:
        runs[-1] = sentence[-1]
    return [run for run in runs if run.text.strip()]
