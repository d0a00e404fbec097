"""A language is one object: words, readings, phonemes and the phrase rule."""

from functools import cache

from jimakubox.errors import UserError
from jimakubox.language.base import Language, Role, Shape, Word, shape_of

__all__ = ["LANGUAGES", "Language", "Role", "Shape", "Word", "get_language", "shape_of"]

LANGUAGES = ("ja", "en")


@cache
def get_language(code: str) -> Language:
    if code == "ja":
        from jimakubox.language.japanese import Japanese

        return Japanese()
    if code == "en":
        from jimakubox.language.english import English

        return English()
    raise UserError(f"There is no language {code!r}. Choose {' or '.join(LANGUAGES)}.")
