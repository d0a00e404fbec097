import ast
import re
from pathlib import Path

import pytest

import jimakubox
from jimakubox.access.keyring import Role

JAPANESE = re.compile("[ぁ-ん]")
PACKAGE = Path(jimakubox.__file__).parent


@pytest.mark.parametrize("package", ["access", "archive", "store", "web"])
def test_every_error_that_a_page_can_get_has_its_japanese(package):
    calls = [
        ast.unparse(node)
        for path in (PACKAGE / package).glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("UserError", "RefusedError", "StoreError")
        and not isinstance(node.args[-1], ast.Starred)
    ]
    assert calls
    assert [call for call in calls if not JAPANESE.search(call)] == []


@pytest.mark.parametrize(
    ("role", "method", "path", "body", "status"),
    [
        (Role.ANYONE, "GET", "lectures", None, 401),
        (Role.ANYONE, "POST", "session", {"role": "viewer", "secret": "x"}, 401),
        (Role.EDITOR, "GET", "lectures", None, 403),
        (Role.COORDINATOR, "DELETE", "lectures/9", None, 404),
        (Role.COORDINATOR, "PUT", "password", {"password": "short"}, 400),
        (Role.COORDINATOR, "POST", "courses", {"name": "x" * 20_000}, 413),
    ],
)
async def test_a_refusal_comes_in_both_languages(hall, role, method, path, body, status):
    response = await (await hall.client(role)).request(method, f"/api/{path}", json=body)
    refusal = await response.json()
    assert response.status == status
    assert refusal["error"].isascii() and JAPANESE.search(refusal["error_ja"])
