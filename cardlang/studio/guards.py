"""Keeps other web pages and other computers out. Every request passes through here first."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardlang.sources.limits import MOST_BYTES

LOOPBACK = "127.0.0.1"
TOKEN = "X-Studio-Token"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guards:
    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app, self.token = app, token
        self.hosts = [name + f":{port}" * (port != 80) for name in (LOOPBACK, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if refusal := self._refusal(scope["method"], Headers(scope=scope)):
            await JSONResponse({"message": refusal[1]}, refusal[0])(scope, receive, send_guarded)
        else:
            await self.app(scope, receive, send_guarded)

    def _refusal(self, method: str, headers: Headers) -> tuple[int, str] | None:
        # A page whose own name is made to lead here still sends that name.
        if (host := headers.get("host")) not in self.hosts:
            return 403, "The studio answers only at its own address."
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        embedded = foreign and headers.get("sec-fetch-dest") != "document"
        if embedded or headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The studio does not answer other web pages."
        if method in ("GET", "HEAD"):
            return None
        if not secrets.compare_digest(headers.get(TOKEN, "").encode(), self.token.encode()):
            return 403, "This page may only look. To work in it, open the link that the studio printed when it started."
        length = headers.get("content-length", "")
        if not length.isdecimal() or "transfer-encoding" in headers:
            return 411, "The studio must be told how much is being sent."
        return (413, f"This is over the limit of {MOST_BYTES // 1_000_000} MB.") if int(length) > MOST_BYTES else None
