"""Seeded damage to good input: the slips of people, programs and cables."""

import io
import random
import zipfile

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
        members = {name: source.read(name) for name in source.namelist()}
    for _ in range(count):
        if chance.random() < 0.3:
            yield mutated(package, chance)
            continue
        victim = chance.choice([name for name in members if wanted in name])
        with zipfile.ZipFile(out := io.BytesIO(), "w") as damaged:
            for name, data in members.items():
                damaged.writestr(name, mutated(data, chance) if name == victim else data)
        yield out.getvalue()
