"""Which of the editors gets new phrases."""


class Seat:
    def __init__(self) -> None:
        self.editors: list[str] = []
        self.holder: str | None = None
        # Chosen by a handoff with nobody to hand to. It outlasts that editor's reconnections.
        self._stood_down: str | None = None

    def join(self, editor: str) -> None:
        if editor not in self.editors:
            self.editors.append(editor)
        if self.holder is None and editor != self._stood_down:
            self.take(editor)

    def leave(self, editor: str) -> None:
        if editor not in self.editors:
            return
        if editor == self.holder:
            self.holder = self._after(editor)
        self.editors.remove(editor)

    def take(self, editor: str) -> None:
        if editor in self.editors:
            self.holder, self._stood_down = editor, None

    def hand_off(self) -> None:
        if self.holder is None:
            if self.editors:
                self.take(self.editors[0])
        elif (following := self._after(self.holder)) is not None:
            self.holder = following
        else:
            self.holder, self._stood_down = None, self.holder

    def _after(self, editor: str) -> str | None:
        following = self.editors[(self.editors.index(editor) + 1) % len(self.editors)]
        return None if following == editor else following
