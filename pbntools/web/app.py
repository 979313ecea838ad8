"""The explorer's addresses. A page holds its form, and fetches each of its answers apart."""

from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.words import file_name, inert
from pbntools.formats.limits import MEGABYTE, Limits
from pbntools.formats.paths import Input
from pbntools.formats.reading import SourceReader
from pbntools.options.spelling import command, spelled_by
from pbntools.report.html import stylesheet
from pbntools.web.answers import as_file, drawn
from pbntools.web.forms import Form, address
from pbntools.web.guard import Guard
from pbntools.web.jobs import Event, Job, Jobs
from pbntools.web.library import Library
from pbntools.web.pages.auctions import AUCTIONS
from pbntools.web.pages.deal import DEAL
from pbntools.web.pages.deals import DEALS
from pbntools.web.pages.files import FILES
from pbntools.web.pages.odds import TOOLS
from pbntools.web.questions import Page, Panel
from pbntools.web.record_store import RecordStore
from pbntools.web.templating import rendered

MOST_UPLOADED_MB = 200

_PAGES = {page.path: page for page in (FILES, AUCTIONS, DEALS, DEAL, *TOOLS)}
_MENU = {page.path: page.title for page in (FILES, AUCTIONS, DEALS, DEAL)}
_MENU[TOOLS[0].path] = "Odds and dealing"
_TYPES = {"html": "text/html", "csv": "text/csv"}


def application(library: Library, port: int) -> ASGIApp:
    explorer = _Explorer(library)
    routes = [
        *(Route(path, partial(explorer.page, page)) for path, page in _PAGES.items()),
        Route("/answer{path:path}", explorer.answer),
        Route("/download{path:path}", explorer.download),
        Route("/ready", explorer.ready),
        Route("/upload", explorer.upload, methods=["POST"]),
        Route("/upload/close", explorer.close_uploads, methods=["POST"]),
        Route("/report.css", lambda _: Response(stylesheet(), media_type="text/css")),
        Mount("/static", StaticFiles(packages=[("pbntools.web", "static")])),
    ]
    return Guard(Starlette(routes=routes, exception_handlers={404: explorer.no_such_page}), port)


class _Explorer:
    def __init__(self, library: Library) -> None:
        self._library, self._jobs = library, Jobs()

    def _framed(self, template: str, status: int = 200, **values: object) -> Response:
        library = self._library
        text = rendered(
            template,
            menu=_MENU,
            tools=TOOLS,
            library=library,
            address=address,
            most_mb=MOST_UPLOADED_MB,
            **values,
        )
        return HTMLResponse(text, status)

    def page(self, page: Page, request: Request) -> Response:
        is_waiting = page.needs_records and self._library.is_starting
        with Job() as notes, spelled_by(page.spelling):
            form = Form(page.path, page.fields, request.query_params)
            asked = page.ask(form, self._library.store)
        if asked.instead:
            return RedirectResponse(asked.instead)
        panels = [] if form.errors or is_waiting else asked.panels
        values = {"page": page, "form": form, "panels": panels, "is_waiting": is_waiting}
        said = dict.fromkeys([*notes.warnings, *notes.remarks])
        return self._framed(page.template, 200, **values, **asked.extras, said=list(said))

    def no_such_page(self, *_: object) -> Response:
        return self._framed("failure.html", 404, message="There is no such page.")

    @contextmanager
    def _panel(self, request: Request) -> Iterator[tuple[Panel[Any], Form, RecordStore]]:
        """Find the panel that an address asks for, and spell messages as its page does."""
        if not (page := _PAGES.get(request.path_params["path"])):
            raise UsageError("There is no such page.")
        store = self._library.ready() if page.needs_records else self._library.store
        with spelled_by(page.spelling):
            with Job():  # The analysis gives its own warnings about the form.
                form = Form(page.path, page.fields, request.query_params)
                panels = {panel.name: panel for panel in page.ask(form, store).panels}
            if form.errors or (name := request.query_params.get("panel")) not in panels:
                raise UsageError(next(iter(form.errors.values()), "Load the page again."))
            yield panels[name or ""], form, store

    def _streamed(self, work: Callable[[Job], Event]) -> Response:
        return StreamingResponse(self._jobs.lines(work), media_type="application/x-ndjson")

    async def answer(self, request: Request) -> Response:
        def work(job: Job) -> Event:
            with self._panel(request) as (panel, form, store):
                job.draw_interim = partial(drawn, panel, form, is_final=False)
                return {"answer": drawn(panel, form, panel.result(store))}

        return self._streamed(work)

    async def download(self, request: Request) -> Response:
        format = request.query_params.get("format", "")

        def work(_: Job) -> Event:
            with self._panel(request) as (panel, _form, store):
                return {"content": as_file(panel, store, format), "name": panel.name}

        async with aclosing(self._jobs.events(work)) as events:
            async for last in events:  # noqa: B007
                if await request.is_disconnected():
                    break
        if "content" not in last:
            return self._framed("failure.html", 400, message=last.get("error", ""))
        headers = {"Content-Disposition": f'attachment; filename="{last["name"]}.{format}"'}
        return Response(
            last["content"], media_type=_TYPES.get(format, "text/plain"), headers=headers
        )

    async def ready(self, _: Request) -> Response:
        return self._streamed(lambda _: {"reload": self._library.ready() is not None})

    async def upload(self, request: Request) -> Response:
        name = " ".join(inert(file_name(request.query_params.get("name", ""))).split())[:100]
        content, most = bytearray(), MOST_UPLOADED_MB * MEGABYTE
        if is_small := int(request.headers.get("content-length", 0)) <= most:
            async for chunk in request.stream():
                content += chunk
                if not (is_small := len(content) <= most):
                    break

        def work(_: Job) -> Event:
            if not is_small:
                raise RefusalError(
                    f"{name} is over {MOST_UPLOADED_MB} MB. Zip it, or give it to "
                    f"{command('serve')}."
                )
            given = Input(name or "upload", name or "upload", None, True, bytes(content))
            content.clear()
            self._library.add(SourceReader([given], Limits(), None, False))
            return {"reload": True}

        return self._streamed(work)

    def close_uploads(self, _: Request) -> Response:
        self._library.close_uploads()
        return RedirectResponse(FILES.path, 303)
