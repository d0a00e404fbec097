"""Downloading one file. It resumes where it broke off, and appears whole or not at all."""

import http.client
import os
import sys
import urllib.error
import urllib.request
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from jimakubox_models.errors import ModelError

TIMEOUT_S = 30
CHUNK_BYTES = 1 << 16


def fetch(url: str, path: Path) -> None:
    """Does nothing if `path` exists. Trouble with the disk is an `OSError`."""
    if path.exists():
        return
    part = path.with_name(f"{path.name}.part")
    # The server's name for the version that `part` is the start of.
    version = path.with_name(f"{path.name}.version")
    try:
        with _open(url, part, version) as response:
            _receive(response, part, version)
    except (
        urllib.error.URLError,
        http.client.HTTPException,
        ConnectionError,
        TimeoutError,
    ) as error:
        reason = getattr(error, "reason", None) or type(error).__name__
        raise ModelError(
            f"Cannot download {path.name} from {urlsplit(url).hostname} ({reason}). Check the"
            " network and try again, or give `jimakubox setup --from FOLDER`."
        ) from error
    part.replace(path)
    version.unlink()


def _open(url: str, part: Path, version: Path) -> http.client.HTTPResponse:
    headers = {"User-Agent": "jimakubox"}
    if part.exists() and version.exists() and (known := version.read_text()):
        # From its last byte again, so that the range is never empty, even if nothing is missing.
        headers |= {"Range": f"bytes={max(0, part.stat().st_size - 1)}-", "If-Range": known}
    request = urllib.request.Request(url, headers=headers)
    response: http.client.HTTPResponse = urllib.request.urlopen(request, timeout=TIMEOUT_S)
    return response


def _receive(response: http.client.HTTPResponse, part: Path, version: Path) -> None:
    from tqdm import tqdm

    if response.headers.get_content_type() == "text/html":
        raise urllib.error.URLError("a web page came instead, perhaps the network's sign-in")
    resumed = response.status == HTTPStatus.PARTIAL_CONTENT
    kept = max(0, part.stat().st_size - 1) if resumed else 0
    total = None if response.length is None else kept + response.length
    with (
        part.open("ab") as file,
        tqdm(
            desc=part.stem, total=total, initial=kept, unit="B", unit_scale=True, file=sys.stderr
        ) as bar,
    ):
        file.truncate(kept)
        version.write_text(response.headers["ETag"] or response.headers["Last-Modified"] or "")
        while chunk := response.read(CHUNK_BYTES):
            bar.update(file.write(chunk))
        file.flush()
        os.fsync(file.fileno())
    if response.length:
        raise urllib.error.URLError("the connection broke off")
