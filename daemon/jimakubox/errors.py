"""The one error that users see."""

from jimakubox.wording import Wording


class UserError(Exception):
    """A fault that the user can put right. Its text is one line: the cause, then the remedy.

    The command line is in English. An error that can reach a page gives its Japanese too.
    """

    def __init__(self, en: str, ja: str = "") -> None:
        super().__init__(en)
        self.wording = Wording(ja or en, en)
