"""Only this computer's own pages may ask. Another site's could read or change the library."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_UNCHANGING = (".css", ".js", ".svg")
_WORK = ("/answer", "/download", "/upload", "/do")


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # A page holds the answers for the files that are open, so Back must ask afresh.
                caching = "no-cache" if scope["path"].endswith(_UNCHANGING) else "no-store"
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": caching})
            await send(message)

        refusal = PlainTextResponse("The explorer answers only its own pages.", 403)
        await (self._app if self._is_ours(scope) else refusal)(scope, receive, with_headers)

    def _is_ours(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        # A link from elsewhere may open a page. It may not set the server to work unseen.
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_opened = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        is_page = is_opened and not scope["path"].startswith(_WORK)
        return (
            headers.get("host", "").lower() in self._hosts
            and headers.get("origin") in (None, *(f"http://{host}" for host in self._hosts))
            and (is_page or not is_foreign)
        )
