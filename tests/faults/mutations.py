"""Seeded damage to good input: the slips of people, programs and cables."""

import io
import os
import random
import re
import zipfile

TIMES = int(os.environ.get("FUZZ", 1))
MOMENT = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")
SPLINTERS = [
    *(b"\n", b"\r", b"\r\n", b"\t", b",", b";", b'"', b"'", b"\\", b"\0", b" ", b"=", b"#", b"-"),
    *(b"<", b">", b"[", b"]", b"{", b"}", b"&#", b"-->", b"\xff\xfe", b"\xef\xbb\xbf", b"\x81"),
    *(b"0", b"-1", b"1e999", b"nan", b"9" * 5000),
    *(
        text.encode()
        for text in ("　", "１", "²", "٣", "ｶﾞ", "\u3099", "\u2028", "\u202e", "𠮷", "İ")
    ),
]


def mutated(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 4])):
        at = chance.randint(0, len(data))
        # Mostly between characters, or nearly every text would fail at its decoding.
        while at < len(data) and data[at] & 0xC0 == 0x80 and chance.random() < 0.95:
            at += 1
        head, tail, length = data[:at], data[at:], chance.choice([1, 3, 6, 30])
        data = chance.choice(
            [
                head + chance.choice(SPLINTERS) + tail,
                head + chance.choice(SPLINTERS) + tail[length:],
                head + chance.randbytes(1) + tail[1:],
                head + tail[length:],
                head + tail[:length] * chance.choice([2, 40]) + tail[length:],
                head,
            ]
        )
    return data


def mutations(samples: list[bytes], count: int):
    chance = random.Random(0)
    return (mutated(chance.choice(samples), chance) for _ in range(count))


def zip_mutations(package: bytes, count: int, wanted: str = ""):
    """Mostly inside a member whose name has `wanted`, where no checksum gives the damage away."""
    chance = random.Random(0)
    with zipfile.ZipFile(io.BytesIO(package)) as source:
        # With the time of day in it, each run would try other damage.
        members = {
            name: MOMENT.sub(b"2027-01-01T00:00:00", source.read(name))
            for name in source.namelist()
        }
    package = _zipped(members, zipfile.ZIP_DEFLATED)
    for _ in range(count):
        if chance.random() < 0.3:
            yield mutated(package, chance)
            continue
        victim = chance.choice([name for name in members if wanted in name])
        yield _zipped(members | {victim: mutated(members[victim], chance)}, zipfile.ZIP_STORED)


def _zipped(members, method):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as package:
        for name, data in members.items():
            package.writestr(zipfile.ZipInfo(name), data, method)
    return out.getvalue()
