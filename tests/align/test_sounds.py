from jimakubox.align.sounds import Ear, sound_from
from jimakubox.language import get_language


def test_a_pair_costs_less_the_more_often_it_is_confused():
    ear = Ear(get_language("ja"), {"k": {"k": 100, "g": 20, "t": 2}, "a": {"a": 100}})
    ka, ga, ta, ma = (sound_from([consonant, "a"]) for consonant in "kgtm")
    assert 0 == ear.distance(ka, ka) < ear.distance(ka, ga) < ear.distance(ka, ta)
    assert ear.distance(ka, ta) < ear.distance(ka, ma)
