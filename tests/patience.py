"""The product's short time-outs, lengthened so that a machine that stalls trips none.

A test of one of them sets it short again, for just the moment that it tests.
"""

from jimakubox.children import child
from jimakubox.outputs import zoom
from jimakubox.panel import face, panel
from jimakubox.pipeline import capture
from jimakubox.web import editors, viewers

# Longer than `until` waits, so that no test passes by way of one of them.
LONG_S = 120

TIME_OUTS = [
    (capture, "STREAM_PATIENCE_S"),
    (child, "REAP_S"),
    (editors, "SILENCE_SECONDS"),
    (face, "ACKNOWLEDGED_S"),
    (panel, "JOIN_S"),
    (viewers, "SILENCE_SECONDS"),
    (zoom, "ATTEMPT_SECONDS"),
    (zoom, "GIVE_UP_SECONDS"),
]


def be_patient(assign=setattr):
    for module, name in TIME_OUTS:
        assign(module, name, LONG_S)
