"""Time the prompter at 1080p: from a scene leaving the daemon to its pixels being in place.

The real child paints the demo lecture, phrase by phrase, on a file that stands in for /dev/fb0.
"""

import asyncio
import re
import statistics
import tempfile
import time
from pathlib import Path

from jimakubox.board.board import Board
from jimakubox.board.entry import Method
from jimakubox.board.screen import Screen
from jimakubox.demo import demo_script
from jimakubox.prompter.prompter import start_painter
from jimakubox.prompter.scene import Scene
from jimakubox.settings import PrompterSettings
from jimakubox.speech import Label, Phrase
from jimakubox_hw.fakes import FileFramebuffer

TARGET_MS = 30
LOOKS = {
    "upright": PrompterSettings(),
    "mirrored": PrompterSettings(flip_horizontal=True),
    "rotated": PrompterSettings(rotation=90),
    "40 columns": PrompterSettings(columns=40),
}


def cpu_ms(pid):
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6


async def measure(folder, look, depth):
    framebuffer = FileFramebuffer.create(folder / "fb0", 1920, 1080, depth)
    board, screen = Board(Method.TRIAGE), Screen(Method.TRIAGE, look.columns)
    async with start_painter() as child:

        async def paint(scene):
            began = time.perf_counter()
            child.send(scene)
            rows = await child.receive(10)
            return rows, 1000 * (time.perf_counter() - began)

        child.send(framebuffer)
        rows, _ = await paint(Scene(look))
        updates, cpu_before = [], cpu_ms(child.pid)
        for text in re.findall(r"\S{1,5}[、。]?", demo_script("ja")) * 5:
            screen.apply(board.add(Phrase(text, Label.VALID, 0, 0)), 0)
            scene = Scene(look, screen.view(rows, 0).rows)
            updates.append((await paint(scene))[1])
        cpu = (cpu_ms(child.pid) - cpu_before) / len(updates)
        framebuffer.pixels(framebuffer.shape)[:] = 1
        idle = [(await paint(scene))[1] for _ in range(50)]
    return updates, cpu, idle, (framebuffer.pixels(framebuffer.shape) != 1).any()


def main():
    print(f"Milliseconds an update; the target is {TARGET_MS}.")
    print("look        bits  median  95th  worst  mean CPU  idle check  idle writes")
    # In memory, like the real one: a file on a disk would add the cost of writing it back.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        for name, look in LOOKS.items():
            for depth in (16, 32):
                updates, cpu, idle, wrote = asyncio.run(measure(Path(folder), look, depth))
                print(
                    f"{name:11} {depth:4} {statistics.median(updates):7.1f}"
                    f" {statistics.quantiles(updates, n=20)[-1]:5.1f} {max(updates):6.1f}"
                    f" {cpu:9.1f} {statistics.median(idle):11.2f}  {'some' if wrote else 'none'}"
                )


if __name__ == "__main__":
    main()
