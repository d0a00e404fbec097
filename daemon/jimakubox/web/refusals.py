"""Saying no to a page, in both of its languages."""

from aiohttp import web

from jimakubox.errors import UserError


class RefusedError(UserError):
    """For a status other than the 400 that any other `UserError` gets."""

    def __init__(self, status: int, en: str, ja: str) -> None:
        super().__init__(en, ja)
        self.status = status


def reasons(error: UserError) -> dict[str, str]:
    return {"error": error.wording.en, "error_ja": error.wording.ja}


def answer_to(error: UserError) -> web.Response:
    status = error.status if isinstance(error, RefusedError) else 400
    return web.json_response(reasons(error), status=status)


def signed_out() -> RefusedError:
    return RefusedError(401, "Sign in first.", "先にログインしてください。")


def too_many_requests() -> RefusedError:
    return RefusedError(
        429, "Too many requests. Wait a moment.", "操作が多すぎます。少し待ってください。"
    )


def too_large() -> RefusedError:
    return RefusedError(
        413,
        "That is too large. Send it in parts.",
        "大きすぎて送れません。いくつかに分けてください。",
    )
