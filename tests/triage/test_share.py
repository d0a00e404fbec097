from random import Random

import pytest

from jimakubox.speech import Heard, to_samples
from jimakubox.triage.collapse import CollapseAlarm
from jimakubox.triage.share import Share


def checked(share, scale=1.0):
    chance = Random(0)
    risks = [chance.random() * scale for _ in range(3000)]
    return [risk for risk in risks if share.wants(risk)]


def share_of(value, backlog=0, floor=0.0):
    share = Share(floor, usual=[])
    share.share, share.backlog = value, backlog
    return share


@pytest.mark.parametrize("value", [0, 0.1, 0.3, 0.6, 1])
@pytest.mark.parametrize("scale", [1, 0.01])
def test_the_setting_is_the_share_checked_whatever_the_scale_of_risks(value, scale):
    assert len(checked(share_of(value), scale)) / 3000 == pytest.approx(value, abs=0.02)


def test_a_backlog_leaves_only_the_riskiest():
    easy, behind = checked(share_of(0.3, backlog=2)), checked(share_of(0.3, backlog=6))
    assert len(behind) < len(easy) / 2
    assert set(behind) < set(easy)


def test_clear_speech_is_not_checked_just_to_fill_the_share():
    assert checked(share_of(0.3, floor=0.2), scale=0.1) == []
    assert len(checked(share_of(1, floor=0.2), scale=0.1)) == 3000


def seconds_until(alarm, raised, risk, **cues):
    for second in range(1, 120):
        alarm.hear([Heard("語", 0, to_samples(1), 1 - risk, cues=cues)], risk)
        if alarm.raised is raised:
            return second
    return None


def test_the_alarm_rises_within_half_a_minute_and_clears():
    alarm = CollapseAlarm()
    assert seconds_until(alarm, True, risk=0.2) is None
    assert seconds_until(alarm, True, risk=0.7) < 30
    assert seconds_until(alarm, False, risk=0.2) < 30


def test_fluent_text_from_the_wrong_language_raises_the_alarm():
    assert seconds_until(CollapseAlarm(), True, risk=0.05, language=0.01) < 30


def test_one_bad_opening_phrase_is_no_collapse_but_a_long_gap_is():
    alarm = CollapseAlarm()
    alarm.hear([Heard("語", 0, to_samples(2), 0.01)], 0.99)
    assert not alarm.raised
    alarm.miss(to_samples(25))
    assert alarm.raised
