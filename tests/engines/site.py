"""A download site on loopback that can break off, change its files or ignore ranges."""

import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer


class Site(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.content_type = "application/octet-stream"
        self.break_after = None
        self.takes_ranges = True
        self.sent = 0


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        if (body := site.files.get(self.path[1:])) is None:
            return self.send_error(404)
        tag = f'"{zlib.crc32(body)}"'
        partial = site.takes_ranges and self.headers["If-Range"] == tag
        if partial:
            body = body[int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) :]
        self.send_response(206 if partial else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Type", site.content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        body, site.break_after = body[: site.break_after], None
        site.sent += len(body)
        return self.wfile.write(body)

    def log_message(self, *_):
        pass
