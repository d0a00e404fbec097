"""The one error that users see."""


class UserError(Exception):
    """A fault that the user can put right. Its text is one line: the cause, then the remedy.

    The command line is in English. An error that can reach a page gives its Japanese too.
    """

    def __init__(self, en: str, ja: str = "") -> None:
        super().__init__(en)
        self.wording = {"en": en, "ja": ja or en}
