"""Measures the chunker and the redundancy CRF on text that they did not learn from."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from jimakubox.evaluation.markdown import table
from jimakubox.language import Language
from jimakubox.phrases.lines import LineCutter
from jimakubox.speech import Label
from jimakubox.training import texts
from jimakubox.training.disfluency import Injector, unpunctuated
from jimakubox.training.texts import Sentence
from jimakubox.triage.redundancy import FILLER, KEPT


def boundary_f1(cutter: LineCutter, sentences: Sequence[Sentence]) -> float:
    """Over boundaries inside sentences only: a line's own start and end would be free marks."""
    agreed = total = 0
    for sentence in sentences:
        phrases = cutter.phrases("".join(run.text for run in sentence))
        expected = set(accumulate(len(run.text) for run in sentence[:-1]))
        found = set(accumulate(len(text) for text, _ in phrases[:-1]))
        agreed += len(expected & found)
        total += len(expected) + len(found)
    return 2 * agreed / max(total, 1)


def redundancy_counts(cutter: LineCutter, sentences: Sequence[Sentence]) -> Counter[str]:
    """A redundant run counts as dropped if most of it was. Any content dropped costs a phrase."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        line = "".join(run.text for run in sentence)
        is_content = [
            run.kind == KEPT and letter.isalnum() for run in sentence for letter in run.text
        ]
        dropped: list[bool] = []
        for text, label in cutter.phrases(line):
            if any(is_content[len(dropped) : len(dropped) + len(text)]):
                counts["content"] += 1
                counts["content dropped"] += label is Label.INVALID
            dropped += [label is Label.INVALID] * len(text)
        for run, end in zip(sentence, accumulate(len(run.text) for run in sentence), strict=True):
            fates = [dropped[at] for at in range(end - len(run.text), end) if line[at].isalnum()]
            if run.kind != KEPT and fates:
                kind = "fillers" if run.kind == FILLER else "others"
                counts[kind] += 1
                counts[f"{kind} dropped"] += 2 * sum(fates) > len(fates)
    return counts


def text_report(corpus: Path, language: Language) -> str:
    folder, cutter = corpus / "text", LineCutter(language, judge=False)
    tables, rows = [], []
    if language.code == "ja":
        written = texts.wikipedia(folder, held_out=True)
        injector = Injector(language, texts.filler_counts(folder), seed=2)
        bunsetsu = {
            "Wikipedia": written,
            "Wikipedia, marks removed": [unpunctuated(language, s) for s in written],
            "Dialogue": texts.dialogue(folder, held_out=True),
            "Treebank (other conventions)": texts.treebank(folder, held_out=True),
        }
        scores = ([n, str(len(s)), f"{boundary_f1(cutter, s):.1%}"] for n, s in bunsetsu.items())
        tables.append(table(["Bunsetsu boundaries", "Sentences", "F1"], scores))
        verbatim = {
            "Dialogue": texts.verbatim_dialogue(folder, held_out=True),
            "Radio": texts.radio(folder, language, held_out=True),
            "Injected (synthetic)": list(
                map(injector.spoken, bunsetsu["Treebank (other conventions)"])
            ),
        }
    else:
        verbatim = {
            "Earnings calls": texts.earnings_calls(folder, language, held_out=True),
            "Repaired questions": texts.repaired_questions(folder, language, held_out=True),
        }
    for name, sentences in verbatim.items():
        counts = redundancy_counts(cutter, sentences)
        shares = [
            _share(
                sum(counts[f"{kind} dropped"] for kind in kinds),
                sum(map(counts.__getitem__, kinds)),
            )
            for kinds in (["fillers", "others"], ["fillers"], ["others"], ["content"])
        ]
        rows.append([name, *shares])
    head = ["Verbatim text", "Recall of invalid", "Fillers", "Repeats and repairs"]
    return "\n\n".join([*tables, table([*head, "Content dropped"], rows)])


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} of {whole}" if whole else "none"
