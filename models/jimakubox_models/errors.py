"""The error that this package shows to users."""


class ModelError(Exception):
    """A model cannot be had or used. Its text is one line: the cause, then the remedy."""
