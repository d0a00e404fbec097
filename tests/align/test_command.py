from jimakubox.cli import main
from jimakubox.demo import demo_recording, demo_script
from jimakubox.evaluation.accuracy import error_rate


def test_a_script_mends_real_recognition_and_teaches_the_course(whisper_base, tmp_path, capsys):
    script = demo_script("ja")
    # The typist missed a sentence, which must still come from the recording.
    typed = "".join(line for line in script.splitlines(True) if "締め切り" not in line)
    (captions := tmp_path / "log.txt").write_bytes(typed.encode("cp932"))
    state = ["--state-dir", str(tmp_path)]
    main(["course", "create", "c", "--keep-days", "0", *state])
    options = ["--engine", whisper_base, "--course", "c", *state]
    assert main(["align", str(demo_recording("ja")), str(captions), *options]) == 0
    out, err = capsys.readouterr()
    assert error_rate(script, out, "ja") < 0.05 and "金曜日" in out
    assert "New word: 固有値" in err
    main(["course", "terms", "c", "--learned", *state])
    assert "固有値" in capsys.readouterr().out


def test_materials_mend_real_recognition(whisper_base, tmp_path, capsys):
    terms = ["線形代数", "固有値", "固有ベクトル", "対角化", "ジョルダン標準形", "主成分分析"]
    (glossary := tmp_path / "terms.csv").write_text("\n".join(["用語", *terms]), encoding="utf-16")
    options = ["--engine", whisper_base, "--materials", str(glossary)]
    assert main(["transcribe", str(demo_recording("ja")), *options]) == 0
    out = capsys.readouterr().out
    # Without them, this small model writes next to none of these.
    assert sum(map(out.count, terms)) >= sum(map(demo_script("ja").count, terms)) / 2
