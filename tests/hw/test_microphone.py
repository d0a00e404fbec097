import subprocess
import sys
from types import SimpleNamespace

import pyaudio
import pytest

from jimakubox_hw.microphone import Microphone, NoMicrophoneError, choose_device, open_microphone

HDMI = {"name": "vc4-hdmi-0: MAI PCM i2s-hifi-0 (hw:0,0)", "maxInputChannels": 0}
USB = {"name": "Wireless GO II RX: USB Audio (hw:2,0)", "maxInputChannels": 2}
SYSDEFAULT = {"name": "sysdefault", "maxInputChannels": 128}
DEFAULT = {"name": "default", "maxInputChannels": 32}


@pytest.mark.parametrize(
    ("devices", "wanted", "chosen"),
    [
        ([HDMI, DEFAULT, USB], "", USB),
        ([HDMI, SYSDEFAULT, DEFAULT], "", DEFAULT),
        ([DEFAULT, USB], "wireless go", USB),
        ([DEFAULT, USB], "Ｗｉｒｅｌｅｓｓ\N{NO-BREAK SPACE}GO", USB),
        ([USB, DEFAULT], "default", DEFAULT),
    ],
)
def test_the_receiver_is_chosen_by_name(devices, wanted, chosen):
    assert choose_device(devices, wanted) is chosen


def test_a_named_microphone_is_never_replaced_by_another():
    with pytest.raises(NoMicrophoneError, match=r'"DJI" in its name. Found: Wireless GO'):
        choose_device([HDMI, USB], "DJI")


OPEN = """
from jimakubox_hw.microphone import open_microphone
with open_microphone("fixed") as microphone:
    print(microphone.rate, microphone.channels, len(microphone.read().pcm), flush=True)
    import os; os._exit(0)
"""


def test_a_device_with_one_channel_is_opened_with_one_and_alsa_stays_quiet(tmp_path):
    (tmp_path / ".asoundrc").write_text(
        'pcm.fixed { type multi; slaves.a { pcm "null"; channels 1 }; '
        "bindings.0 { slave a; channel 0 } }"
    )
    done = subprocess.run(
        [sys.executable, "-c", OPEN], env={"HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("48000 1 9600\n", "")


def test_a_device_that_offers_only_44100_hz_is_opened_at_that(monkeypatch):
    def open_stream(rate, stream_callback, **_):
        if rate != 44_100:
            raise OSError(pyaudio.paInvalidSampleRate, "Invalid sample rate")
        stream_callback(b"late", 1, {}, pyaudio.paInputOverflow)

    portaudio = SimpleNamespace(
        get_device_count=lambda: 1,
        get_device_info_by_index=lambda index: USB | {"index": index, "defaultSampleRate": 44100.0},
        open=open_stream,
        terminate=lambda: None,
    )
    monkeypatch.setattr(pyaudio, "PyAudio", lambda: portaudio)
    with open_microphone() as microphone:
        assert (microphone.rate, microphone.channels) == (44_100, 2)
        assert microphone.read().after_loss


def test_blocks_are_joined_on_request_but_never_across_a_loss():
    microphone = Microphone("mic", 48_000, 1)
    microphone.batch = 3
    for pcm in b"a b c d LOSS e f".split():
        microphone.deliver(pcm, 1, {}, pyaudio.paInputOverflow * (pcm == b"LOSS"))
    blocks = [microphone.read() for _ in range(3)]
    assert [(b.pcm, b.after_loss) for b in blocks] == [
        (b"abc", False),
        (b"d", False),
        (b"LOSSef", True),
    ]
