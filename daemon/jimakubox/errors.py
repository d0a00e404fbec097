"""The one error that users see."""


class UserError(Exception):
    """A fault that the user can put right. Its text is one line: the cause, then the remedy."""
