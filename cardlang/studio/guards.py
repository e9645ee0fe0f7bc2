"""Keeps other web pages, other computers and other accounts out. Every request passes through here first."""

import hmac
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardlang.sources.limits import MOST_BYTES

LOOPBACK = "127.0.0.1"
TOKEN = "X-Studio-Token"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
# Windows would take these from its registry, where a script is often plain text, which a browser will not run.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_NO_TOKEN = "This studio is private. To work in it, open the link that the studio printed when it started."
_A_YEAR = 365 * 24 * 3600


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(), secret.encode())


class Guards:
    """A link with the token earns a cookie, with which a browser may look. A change needs the token itself.

    Other accounts can see the link that a browser is started with, so that one has a `ticket`, which is good once.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app, self.token, self.ticket = app, token, secrets.token_urlsafe(24)
        self.hosts = [name + f":{port}" * (port != 80) for name in (LOOPBACK, "localhost")]
        self.cookie = f"studio-{port}", hmac.new(token.encode(), str(port).encode(), "sha256").hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        is_linked = _same(request.query_params.get("token"), self.token)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if is_linked:
                    headers["Set-Cookie"] = (
                        f"{'='.join(self.cookie)}; Max-Age={_A_YEAR}; HttpOnly; SameSite=Strict; Path=/"
                    )
            await send(message)

        app: ASGIApp = self.app
        if self._is_foreign(request):
            app = _refused(request, 403, "The studio answers only its own pages, at its own address.")
        elif _same(request.query_params.get("ticket"), self.ticket):
            self.ticket, app = secrets.token_urlsafe(24), RedirectResponse(f"/?token={self.token}")
        elif refusal := self._refusal(request, is_linked):
            app = _refused(request, *refusal)
        await app(scope, receive, send_guarded)

    def _is_foreign(self, request: HTTPConnection) -> bool:
        """A page whose own name is made to lead here still sends that name."""
        headers, host = request.headers, request.headers.get("host")
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        embedded = foreign and headers.get("sec-fetch-dest") != "document"
        return host not in self.hosts or embedded or headers.get("origin", f"http://{host}") != f"http://{host}"

    def _refusal(self, request: HTTPConnection, is_linked: bool) -> tuple[int, str] | None:
        headers, has_token = request.headers, _same(request.headers.get(TOKEN), self.token)
        if request.scope["method"] in ("GET", "HEAD"):
            known = has_token or is_linked or _same(request.cookies.get(self.cookie[0]), self.cookie[1])
            return None if known else (403, _NO_TOKEN)
        if not has_token:
            return 403, _NO_TOKEN
        length = headers.get("content-length", "")
        if not length.isdecimal() or "transfer-encoding" in headers:
            return 411, "The studio must be told how much is being sent."
        return (413, f"This is over the limit of {MOST_BYTES // 1_000_000} MB.") if int(length) > MOST_BYTES else None


def _refused(request: HTTPConnection, status: int, message: str) -> Response:
    is_a_page = request.headers.get("sec-fetch-dest") == "document"
    return PlainTextResponse(message, status) if is_a_page else JSONResponse({"message": message}, status)
