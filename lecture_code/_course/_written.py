"""Serve the marker's page on this machine, and save each mark as it is given."""

import secrets
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

from lecture_code._course import _answers, _page, _record, _table

_POLICY = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'"


class Desk:
    """The written answers of those who still have a row. A place is like "1a-C007"."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._record = folder, _record.load(folder)
        self._questions = {each.name: each for each in self._record.written}
        self._typed = _table.read(self._record, folder / "marks.csv")
        entries = self._record.entries
        self._candidates = sorted(c for c in self._typed if entries[c].answers)
        self.places = [f"{q}-{c}" for q in self._questions for c in self._candidates]
        if not self.places:
            raise ValueError(f"{folder} has no written answers to mark.")

    def page(self, place: str) -> str:
        part, candidate = place.split("-")
        entry, given = self._record.entries[candidate], self._given()
        mark, comment = _record.entered(self.folder, part).get(candidate, ("", ""))
        notices = [note for note in entry.notes if note.startswith("Its seed is")]
        if part in self._typed[candidate]:
            notices.append(f"marks.csv gives this {given[place]}, and that will count.")
        if all(given.values()):
            notices.append("Every answer has a mark. Next, run lecture-code return.")
        return _page.render(
            title=self._record.title,
            question=self._questions[part],
            candidate=candidate,
            mark=mark,
            comment=comment,
            notices=notices,
            answer=entry.answers[part],
            everything=entry.answers[_record.EVERYTHING],
            files=entry.files,
            candidates={c: given[f"{part}-{c}"] for c in self._candidates},
            parts={
                name: sum(bool(given[f"{name}-{c}"]) for c in self._candidates)
                for name in self._questions
            },
        )

    def save(self, place: str, form: dict[str, str]) -> None:
        """Only what was changed, so that an old tab does not undo newer work."""
        part, candidate = place.split("-")
        saved = _record.entered(self.folder, part).get(candidate, ["", ""])
        mark, comment = (
            old if (new := form.get(key, "")) == form.get(f"old {key}", "") else new
            for key, old in zip(("mark", "comment"), saved, strict=True)
        )
        if mark:
            mark = f"{_table.mark(mark, self._questions[part], 'The form'):g}"
        comment = comment.replace("\r\n", "\n").strip()
        if [mark, comment] != saved:
            _record.enter(self.folder, part, candidate, mark, comment)

    def find(self, wanted: str, after: str = "") -> str:
        """The place asked for, or else the next there that has no mark yet."""
        start = self.places.index(after) + 1 if after and not wanted else 0
        ahead = self.places[start:] + self.places[:start]
        places = [place for place in ahead if place.startswith(wanted)] or ahead
        given = self._given()
        return next((place for place in places if not given[place]), places[0])

    def _given(self) -> dict[str, str]:
        given = {}
        for part in self._questions:
            entered = _record.entered(self.folder, part)
            for candidate in self._candidates:
                typed = self._typed[candidate].get(part)
                mark = entered.get(candidate, [""])[0]
                given[f"{part}-{candidate}"] = mark if typed is None else f"{typed:g}"
        return given


def server(folder: Path) -> tuple[ThreadingHTTPServer, str]:
    """A server that is not yet running, and its address, which nobody can guess."""
    desk, root, lock = Desk(folder), f"/{secrets.token_hex(16)}/", threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = self._name()
            file = folder / "written" / name
            stored = _page.STORED.fullmatch(name.removeprefix("files/"))
            if self.path == root:
                self._send(HTTPStatus.SEE_OTHER, Location=root + desk.find(""))
            elif name in desk.places:
                page = desk.page(name).encode(errors="replace")
                self._send(HTTPStatus.OK, page, "text/html")
            elif stored and file.is_file():
                kind = _answers.KINDS[file.suffix]
                self._send(HTTPStatus.OK, file.read_bytes(), kind)
            else:
                self.send_error(HTTPStatus.NOT_FOUND)

        def do_POST(self) -> None:
            if (place := self._name()) not in desk.places:
                return self.send_error(HTTPStatus.NOT_FOUND)
            body = self.rfile.read(int(self.headers["Content-Length"]))
            form = dict(parse_qsl(body.decode()))
            try:
                with lock:
                    desk.save(place, form)
            except (ValueError, OSError) as error:
                return self.send_error(HTTPStatus.BAD_REQUEST, "Not saved", str(error))
            following = desk.find(form.get("go", ""), after=place)
            self._send(HTTPStatus.SEE_OTHER, Location=root + following)

        def log_message(self, *_: object, **__: object) -> None:
            pass

        def _name(self) -> str:
            return self.path.removeprefix(root) if self.path.startswith(root) else ""

        def _send(
            self, status: int, body: bytes = b"", kind: str = "text/plain", **more: str
        ) -> None:
            self.send_response(status)
            more |= {"Content-Type": kind, "X-Content-Type-Options": "nosniff"}
            more |= {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
            # The policy would keep a browser's own viewer from showing a PDF.
            if kind != "application/pdf":
                more["Content-Security-Policy"] = _POLICY
            for header in more.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    # Typesetting a long formula needs more than some systems give to a thread.
    threading.stack_size(2**24)
    made = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    return made, f"http://127.0.0.1:{made.server_port}{root}"
