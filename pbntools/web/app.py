"""The explorer's addresses. A page holds its form, and fetches each of its answers apart."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from pbntools.core.errors import RefusalError, UsageError
from pbntools.options.spelling import spelled_by
from pbntools.report.html import stylesheet
from pbntools.web.answers import as_file, drawn, drawn_before, drawn_in_the_end
from pbntools.web.forms import Form, address
from pbntools.web.guard import Guard
from pbntools.web.jobs import BETWEEN_EVENTS, Event, Job, Jobs
from pbntools.web.library import Library
from pbntools.web.pages.auctions import AUCTIONS
from pbntools.web.pages.deal import DEAL
from pbntools.web.pages.deals import DEALS
from pbntools.web.pages.files import FILES
from pbntools.web.pages.odds import TOOLS
from pbntools.web.questions import Page, Panel
from pbntools.web.record_store import RecordStore
from pbntools.web.templating import rendered
from pbntools.web.uploads import MOST_UPLOADED_MB, received

_PAGES = {page.path: page for page in (FILES, AUCTIONS, DEALS, DEAL, *TOOLS)}
_MENU = {page.path: page.title for page in (FILES, AUCTIONS, DEALS, DEAL)}
_MENU[TOOLS[0].path] = "Odds and dealing"
_TYPES = {"html": "text/html", "csv": "text/csv"}


def application(library: Library, port: int) -> ASGIApp:
    explorer, files = _Explorer(library), _Files(library)
    routes = [
        *(Route(path, partial(explorer.page, page)) for path, page in _PAGES.items()),
        Route("/answer{path:path}", explorer.answer),
        Route("/download{path:path}", explorer.download),
        Route("/ready", explorer.ready),
        Route("/reading", files.reading),
        Route("/upload", files.upload, methods=["POST"]),
        Route("/upload/stop", files.stop, methods=["POST"]),
        Route("/upload/dismiss", files.dismiss, methods=["POST"]),
        Route("/upload/close", files.close, methods=["POST"]),
        Route("/report.css", lambda _: Response(stylesheet(), media_type="text/css")),
        Mount("/static", StaticFiles(packages=[("pbntools.web", "static")])),
    ]
    return Guard(Starlette(routes=routes, exception_handlers={404: explorer.no_such_page}), port)


def _streamed(events: AsyncGenerator[Event, None]) -> Response:
    """Send events as JSON, one to a line."""

    async def lines() -> AsyncIterator[str]:
        async with aclosing(events):
            async for event in events:
                yield json.dumps(event) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")


class _Explorer:
    """The pages and their answers."""

    def __init__(self, library: Library) -> None:
        self._library, self._jobs = library, Jobs()

    def _framed(self, template: str, status: int = 200, **values: object) -> Response:
        text = rendered(
            template,
            menu=_MENU,
            tools=TOOLS,
            library=self._library,
            address=address,
            most_mb=MOST_UPLOADED_MB,
            **values,
        )
        return HTMLResponse(text, status)

    def page(self, page: Page, request: Request) -> Response:
        stamp, is_starting, store = (
            self._library.stamp,
            self._library.is_starting,
            self._library.store,
        )
        with Job() as notes, spelled_by(page.spelling):
            form = Form(page.path, page.fields, request.query_params)
            asked = page.ask(form, store)
        if asked.instead:
            return RedirectResponse(asked.instead)
        counts_files = page.counts_files(form)
        is_waiting = counts_files and is_starting
        panels = [] if form.errors or is_waiting else asked.panels
        return self._framed(
            page.template,
            200,
            page=page,
            form=form,
            store=store,
            stamp=stamp if counts_files else "",
            is_waiting=is_waiting,
            # With its answers in it, a page is at once as tall as it was, so Back finds its place.
            panels=[(panel, drawn_before(panel, form, store)) for panel in panels],
            said=list(dict.fromkeys([*notes.warnings, *notes.remarks])),
            **asked.extras,
        )

    def no_such_page(self, *_: object) -> Response:
        return self._framed("failure.html", 404, message="There is no such page.")

    @contextmanager
    def _panel(self, request: Request) -> Iterator[tuple[Panel[Any], Form, RecordStore]]:
        """Find the panel that an address asks for, and spell messages as its page does."""
        if not (page := _PAGES.get(request.path_params["path"])):
            raise UsageError("There is no such page.")
        with spelled_by(page.spelling):
            with Job():  # The analysis gives its own warnings about the form.
                form = Form(page.path, page.fields, request.query_params)
            store = self._library.ready() if page.counts_files(form) else self._library.store
            with Job():
                panels = {panel.name: panel for panel in page.ask(form, store).panels}
            if form.errors or (name := request.query_params.get("panel")) not in panels:
                raise UsageError(next(iter(form.errors.values()), "Load the page again."))
            yield panels[name or ""], form, store

    async def answer(self, request: Request) -> Response:
        def work(job: Job) -> Event:
            with self._panel(request) as (panel, form, store):
                job.draw_interim = partial(drawn, panel, form, is_final=False)
                return {"answer": drawn_in_the_end(panel, form, store)}

        return _streamed(self._jobs.events(work))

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
        return _streamed(self._jobs.events(lambda _: {"reload": self._library.ready() is not None}))


class _Files:
    """The opening and closing of files."""

    def __init__(self, library: Library) -> None:
        self._library = library

    async def reading(self, request: Request) -> Response:
        """Say how the reading stands, with the strip that shows it unless that has been `seen`."""
        library = self._library
        version, waiting = str(library.version), library.waiting
        is_news = request.query_params.get("seen") != version
        return JSONResponse(
            {
                "version": version,
                "strip": rendered("reading.html", library=library) if is_news else None,
                "progress": waiting[0].job.progress if waiting else None,
                "stamp": library.stamp,
            }
        )

    async def upload(self, request: Request) -> Response:
        """Take a file, and tell of its reading, which goes on whether or not anybody listens."""

        try:
            waiting = await received(request, self._library)
        except RefusalError as error:
            self._library.refuse(str(error))
            return JSONResponse({"error": str(error)})

        async def events() -> AsyncGenerator[Event, None]:
            while not waiting.outcome:
                yield waiting.job.progress
                await asyncio.sleep(BETWEEN_EVENTS)
            yield waiting.outcome

        return _streamed(events())

    async def stop(self, _: Request) -> Response:
        self._library.stop_reading()
        return Response(status_code=204)

    async def dismiss(self, _: Request) -> Response:
        self._library.dismiss_refusals()
        return Response(status_code=204)

    async def close(self, request: Request) -> Response:
        self._library.close(request.query_params.get("name"))
        return RedirectResponse(FILES.path, 303)
