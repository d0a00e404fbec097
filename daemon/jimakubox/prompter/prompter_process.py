"""The prompter child: paints each scene that it is sent, and answers with the rows that fit."""

from jimakubox.children.link import Link, serve
from jimakubox.errors import UserError
from jimakubox.prompter.painter import Painter
from jimakubox.prompter.scene import Scene
from jimakubox_hw.framebuffer import Framebuffer, UnsupportedDisplayError


def paint(link: Link) -> None:
    framebuffer: Framebuffer = link.receive()
    painter = None
    scene: Scene
    for scene in iter(link.receive, None):
        try:
            geometry = framebuffer.geometry()
            if painter is None or (painter.geometry, painter.look) != (geometry, scene.look):
                painter = Painter(framebuffer, geometry, scene.look)
        except OSError as error:
            raise UserError(
                f"{framebuffer.path} cannot be drawn on ({error.strerror})."
                " Check [prompter] device.",
                f"{framebuffer.path} に描けません。[prompter] の device を確かめてください。",
            ) from error
        except UnsupportedDisplayError as error:
            raise UserError(
                f"{error} Remove the depth from video= in cmdline.txt.",
                "対応していない色数です。cmdline.txt の video= から色数の指定を消してください。",
            ) from error
        painter.paint(scene)
        link.send(painter.rows)


if __name__ == "__main__":
    serve(paint)
