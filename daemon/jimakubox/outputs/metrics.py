"""`GET /metrics`, in Prometheus's text format. It holds figures only: no captions and no names."""

from collections import Counter

from aiohttp import hdrs, web

from jimakubox.access.codes import digest
from jimakubox.access.keyring import Role
from jimakubox.board.entry import Entry
from jimakubox.outputs.settled import with_each_lecture
from jimakubox.room.daemon import Daemon
from jimakubox.room.faults import settings_fault
from jimakubox.room.room import Room
from jimakubox.speech import Label, to_seconds
from jimakubox.wording import Wording

MIN_TOKEN_LENGTH = 20
CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class Metrics:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._phrases: Counter[Label] = Counter(dict.fromkeys(Label, 0))
        self._edits = 0
        self._newest = 0
        with_each_lecture(room, self._count_from)
        room.changed.connect(self._count_phrases)
        room.edited.connect(lambda _: self._count_edit())

    async def serve(self, request: web.Request) -> web.Response:
        expected = f"Bearer {self._room.settings.metrics.token}"
        if digest(request.headers.get(hdrs.AUTHORIZATION, "")) != digest(expected):
            refusal = {"error": "Send [metrics] token as a bearer token."}
            return web.json_response(refusal, status=401, headers={hdrs.WWW_AUTHENTICATE: "Bearer"})
        return web.Response(body=self._text().encode(), headers={hdrs.CONTENT_TYPE: CONTENT_TYPE})

    def _count_from(self, entries: list[Entry]) -> None:
        self._newest = entries[-1].id if entries else 0

    def _count_phrases(self, changed: list[Entry]) -> None:
        for entry in changed:
            if entry.raw and entry.id > self._newest:
                self._newest = entry.id
                self._phrases[entry.label] += 1

    def _count_edit(self) -> None:
        self._edits += 1

    def _text(self) -> str:
        status = self._room.status
        hearing = status.hearing
        phrases = {f'{{label="{label}"}}': count for label, count in self._phrases.items()}
        faults = {f'{{code="{fault.code}"}}': 1 for fault in status.faults}
        families: list[tuple[str, str, float | dict[str, int] | None]] = [
            ("lecture_running", "Whether a lecture is running.", status.lecture_id is not None),
            ("paused", "Whether captioning is paused.", status.paused),
            ("attended", "Whether an editor has the seat.", status.seat is not None),
            ("editors", "Editors connected.", len(status.editors)),
            ("viewers", "Viewers connected.", self._room.viewers),
            ("backlog_phrases", "Phrases waiting for an editor.", status.backlog),
            ("delay_seconds", "Median from speech to board, of late.", status.delay_seconds),
            ("microphone_level_ratio", "0 at -60 dBFS, 1 at full scale.", hearing.level),
            ("recogniser_load_ratio", "Share of time that the recogniser is busy.", hearing.load),
            ("listened_seconds_total", "The stream's clock.", to_seconds(hearing.now)),
            ("phrases_total", "Phrases recognised, by triage label.", phrases),
            ("edits_total", "Edits carried out.", self._edits),
            ("faults", "Faults now present.", len(status.faults)),
            ("fault", "One series for each fault now present.", faults),
        ]
        lines = []
        for name, meaning, values in families:
            kind = "counter" if name.endswith("_total") else "gauge"
            lines += [f"# HELP jimakubox_{name} {meaning}", f"# TYPE jimakubox_{name} {kind}"]
            series = values.items() if isinstance(values, dict) else [("", values)]
            lines += [f"jimakubox_{name}{key} {float(n)}" for key, n in series if n is not None]
        return "\n".join(lines) + "\n"


async def attach(daemon: Daemon) -> None:
    token = daemon.room.settings.metrics.token
    if len(token) >= MIN_TOKEN_LENGTH:
        # A scraper has no cookie; the handler checks its token.
        daemon.site.route("GET", "/metrics", Role.ANYONE, Metrics(daemon.room).serve)
    elif token:
        remedy = Wording(
            f"[metrics] token は、ランダムな{MIN_TOKEN_LENGTH}文字以上にしてください。",
            f"Give [metrics] token at least {MIN_TOKEN_LENGTH} random characters.",
        )
        daemon.room.set_faults("metrics", settings_fault(remedy))
