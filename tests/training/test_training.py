import json
from random import Random

import pytest

from jimakubox.cli import main
from jimakubox.corpus.cache import Recognised
from jimakubox.corpus.lecture import Sentence
from jimakubox.evaluation.triage import triage_report
from jimakubox.language import get_language
from jimakubox.language.letter_to_sound import by_rule
from jimakubox.speech import Heard, Update, to_samples
from jimakubox.training import texts
from jimakubox.training.disfluency import Injector
from jimakubox.training.error_models import risks, samples_of, train_for_engine
from jimakubox.training.lexicons import learn_letter_rules
from jimakubox.training.texts import Run
from jimakubox_models import trained

ja, en = get_language("ja"), get_language("en")
NOUNS = ["電流", "温度", "圧力", "速度", "質量", "体積"]


def lecture(seed, count=120):
    """An engine that swaps one noun in four, and gives that away only by a cue of its own."""
    chance, sentences, updates = Random(seed), [], []
    for index in range(count):
        start, end = to_samples(3 * index), to_samples(3 * index + 2)
        meant, other = chance.sample(NOUNS, 2)
        slipped = chance.random() < 0.25
        middle, cues = (start + end) // 2, {"wobble": 100.0 * slipped + chance.random()}
        noun = Heard((other if slipped else meant) + "を", start, middle, 0.9, cues=cues)
        verb = Heard("測ります。", middle, end, 0.9, cues={"wobble": chance.random()})
        sentences.append(Sentence(f"{meant}を測ります。", f"speaker {index % 6}", start, end))
        updates.append((end, Update((noun, verb), pause=True)))
    return Recognised(tuple(sentences), tuple(updates))


def test_training_finds_an_engines_own_cue_and_is_reproducible(tmp_path):
    samples, models = samples_of(lecture(0), ja, trained.find), []
    for _ in range(2):
        train_for_engine(samples, "ja", "new", tmp_path)
        models.append((tmp_path / "ja-errors-new.crf.xz").read_bytes())
    assert models[0] == models[1]
    unseen = samples_of(lecture(1), ja, trained.find)
    found = risks(unseen, tmp_path / "ja-errors-new.crf.xz")
    agreed = sum((risk > 0.5) == sample.wrong for risk, sample in zip(found, unseen, strict=True))
    assert agreed > 0.95 * len(unseen)


def test_the_report(tmp_path, monkeypatch):
    monkeypatch.setenv("JIMAKUBOX_TRAINED", str(tmp_path))
    train_for_engine(samples_of(lecture(0), ja, trained.find), "ja", "new", tmp_path)
    curve = tmp_path / "curve.svg"
    report = triage_report(ja, "new", {"Clean": lecture(1, 60)}, [lecture(0)], curve)
    rows = {
        cells[0]: cells[1:]
        for cells in ([c.strip() for c in line.split("|")[1:-1]] for line in report.splitlines())
        if cells
    }

    def number(name, column):
        return float(rows[name][column].rstrip("% s"))

    assert number("This engine's CRF", 2) < 2 < number("Everything valid", 2)
    assert number("+ the engine's own cues", 0) > number("+ pause", 0)
    assert number("`draft`", 0) <= number("`triage`", 0) < number("`edited`", 0)
    assert number("`triage`", 4) < number("`edited`", 4)
    assert number("`edited`", 3) == 0
    assert "Confidence only" in curve.read_text()


def test_letter_rules_reach_a_new_word():
    sounds = {"cat": "K AE T", "cap": "K AE P", "tip": "T IH P", "pit": "P IH T", "tick": "T IH K"}
    rules = learn_letter_rules({word: said.split() for word, said in sounds.items()})
    assert by_rule("pick", rules.get) == ["P", "IH", "K"]


def test_comparing_transcripts_marks_the_first_of_two_copies():
    assert texts.compare(en, "we, we saw, um, it", "we saw it") == [
        Run("we,", "R"), Run(" we saw,"), Run(" um,", "F"), Run(" it"),
    ]  # fmt: skip


def test_dialogue_tags(tmp_path):
    (tmp_path / "jcre3_dialogue").mkdir()
    row = {"dialogue": "1-3-0", "text": "(F えー)水{を||}(P){||み}見て<H>。"}
    (tmp_path / "jcre3_dialogue" / "verbatim.jsonl").write_text(json.dumps(row))
    assert texts.verbatim_dialogue(tmp_path, held_out=True) == [
        [Run("えー", "F"), Run("水"), Run("み", "R"), Run("見て。")]
    ]


def test_fillers_are_injected_at_their_frequencies():
    injector = Injector(ja, {"なんか": 90, "おー": 10, "を": 500}, seed=0)
    runs = injector.spoken([Run("電流を")] * 3000)
    fillers = [run.text.rstrip("、") for run in runs if run.kind == "F"]
    assert 5 < fillers.count("なんか") / fillers.count("おー") < 15
    assert "を" not in fillers


@pytest.mark.parametrize("options", [[], ["--only", "text"]])
def test_an_empty_corpus_is_refused_in_one_line(tmp_path, capsys, options):
    assert main(["train", str(tmp_path), "--out", str(tmp_path / "out"), *options]) == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith("jimakubox: ")
