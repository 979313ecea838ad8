"""The explorer's addresses. A page holds its form, and fetches each of its answers apart."""

import asyncio
import json
import traceback
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import aclosing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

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

from pbntools.core.errors import PbnToolsError, UsageError
from pbntools.options.spelling import spelled_by
from pbntools.report.html import stylesheet
from pbntools.web.answers import as_file, drawn, drawn_before, drawn_in_the_end
from pbntools.web.forms import Form, address
from pbntools.web.guard import Guard
from pbntools.web.home import Home
from pbntools.web.jobs import BETWEEN_EVENTS, FAILED, Event, Job, Jobs
from pbntools.web.pages.menu import parts_of
from pbntools.web.questions import Asked, Page, Panel
from pbntools.web.record_store import RecordStore
from pbntools.web.table.slow_parts import meaning_if_made, slow_parts
from pbntools.web.templating import rendered
from pbntools.web.uploads import MOST_UPLOADED_MB, body_of, received

_TYPES = {"html": "text/html", "csv": "text/csv", "zip": "application/zip"}
_MOST_POSTED_MB = 10  # A convention card of 1 MB may take nine times that in a form.
_AGAIN = "Load the page again."


def application(home: Home, port: int) -> ASGIApp:
    explorer, uploads = _Explorer(home), _Uploads(home)
    routes = [
        *(Route(path, partial(explorer.page, page)) for path, page in explorer.pages.items()),
        Route("/answer{path:path}", explorer.answer),
        Route("/download{path:path}", explorer.download),
        Route("/do{path:path}", explorer.act, methods=["POST"]),
        Route("/ready", explorer.ready),
        Route("/reading", uploads.reading),
        Route("/upload", uploads.upload, methods=["POST"]),
        Route("/upload/stop", uploads.stop, methods=["POST"]),
        Route("/upload/dismiss", uploads.dismiss, methods=["POST"]),
        Route("/upload/close", uploads.close, methods=["POST"]),
        Route("/report.css", lambda _: Response(stylesheet(), media_type="text/css")),
        Mount("/static", StaticFiles(packages=[("pbntools.web", "static")])),
    ]
    failures: dict[Any, Any] = {404: explorer.no_such_page, 500: explorer.failed}
    failures[PbnToolsError] = explorer.refused
    return Guard(Starlette(routes=routes, exception_handlers=failures), port)


def _streamed(events: AsyncGenerator[Event, None]) -> Response:
    """Send events as JSON, one to a line."""

    async def lines() -> AsyncIterator[str]:
        async with aclosing(events):
            async for event in events:
                yield json.dumps(event) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")


class _Explorer:
    """The pages, their answers and their actions."""

    def __init__(self, home: Home) -> None:
        self._home, self._jobs, self._parts = home, Jobs(), parts_of(home)
        self._no_files = RecordStore()  # It remembers the answers that are about no records.
        self.pages = {page.path: page for part in self._parts for page in part.pages}

    def _framed(self, template: str, status: int = 200, **values: Any) -> Response:
        text = rendered(
            template,
            menu=self._parts,
            part=next((each for each in self._parts if values.get("page") in each.pages), None),
            files=self._home.files,
            library=self._home.library,
            address=address,
            most_mb=MOST_UPLOADED_MB,
            **values,
        )
        return HTMLResponse(text, status)

    def _form(self, page: Page, query: Mapping[str, str]) -> Form:
        return Form(page.path, self._home.offered(page.fields), query)

    def _asked(self, page: Page, form: Form, store: RecordStore) -> Asked:
        asked = page.ask(form, store)
        cards = tuple(form.given("system", "opponents").items())
        return replace(asked, panels=[replace(each, cards=cards) for each in asked.panels])

    def page(self, page: Page, request: Request) -> Response:
        files = self._home.files
        stamp, is_starting = files.stamp, files.is_starting
        with Job() as notes, spelled_by(page.spelling):
            form = self._form(page, request.query_params)
            store = files.store if page.counts_files(form) else self._no_files
            asked = self._asked(page, form, store)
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
            table=asked.table,
            follow_up=asked.follow_up,
            **asked.extras,
        )

    def no_such_page(self, *_: object) -> Response:
        return self._framed("failure.html", 404, message="There is no such page.")

    def refused(self, _: Request, error: Exception) -> Response:
        return self._framed("failure.html", 400, message=str(error))

    def failed(self, _: Request, error: Exception) -> Response:
        traceback.print_exception(error)
        return self._framed("failure.html", 500, message=FAILED)

    @contextmanager
    def _filled_in(self, path: str, query: Mapping[str, str]) -> Iterator[tuple[Page, Form]]:
        """Read a page's form, refuse it if it has a mistake, and spell messages as it does."""
        if not (page := self.pages.get(path)):
            raise UsageError("There is no such page.")
        with spelled_by(page.spelling):
            with Job():  # The analysis gives its own warnings about the form.
                form = self._form(page, query)
            form.insist()
            yield page, form

    def _panel(self, page: Page, form: Form, name: str) -> tuple[Panel[Any], RecordStore]:
        store = self._home.files.ready() if page.counts_files(form) else self._no_files
        with Job():
            panels = {panel.name: panel for panel in self._asked(page, form, store).panels}
        form.insist()
        if name not in panels:
            raise UsageError(_AGAIN)
        return panels[name], store

    async def answer(self, request: Request) -> Response:
        query = request.query_params

        def work(job: Job) -> Event:
            with self._filled_in(request.path_params["path"], query) as (page, form):
                panel, store = self._panel(page, form, query.get("panel", ""))
                job.draw_interim = partial(drawn, panel, form, is_final=False)
                return {"answer": drawn_in_the_end(panel, form, store)}

        return _streamed(self._jobs.events(work))

    async def download(self, request: Request) -> Response:
        query = request.query_params
        format = query.get("format", "")

        def work(_: Job) -> Event:
            with self._filled_in(request.path_params["path"], query) as (page, form):
                if format in page.downloads:
                    return dict(zip(("name", "content"), page.downloads[format](form), strict=True))
                panel, store = self._panel(page, form, query.get("panel", ""))
                return {"content": as_file(panel, store, format), "name": f"{panel.name}.{format}"}

        async with aclosing(self._jobs.events(work)) as events:
            async for last in events:  # noqa: B007
                if await request.is_disconnected():
                    break
        if "content" not in last:
            return self._framed("failure.html", 400, message=last.get("error", ""))
        headers = {"Content-Disposition": f'attachment; filename="{last["name"]}"'}
        kind = _TYPES.get(last["name"].rpartition(".")[2], "text/plain")
        return Response(last["content"], media_type=kind, headers=headers)

    async def act(self, request: Request) -> Response:
        """Do what a button asks. The body is the page's form, and the query outranks it."""
        if not (body := await body_of(request, "The form", _MOST_POSTED_MB)):
            return Response(json.dumps({"error": "That is too long to be sent."}) + "\n")
        query = dict(parse_qsl(body.getvalue().decode(errors="replace"))) | {**request.query_params}

        def work(_: Job) -> Event:
            with self._filled_in(request.path_params["path"], query) as (page, form):
                if (name := query.get("action", "")) in page.actions:
                    return {"done": True} | (page.actions[name](form) or {})
                if name != "fill" or not (table := page.ask(form, self._no_files).table):
                    raise UsageError(_AGAIN)
                if "call" in query:
                    return {"fill": {"would-show": meaning_if_made(table, query["call"])}}
                return {"fill": slow_parts(table)}

        return _streamed(self._jobs.events(work))

    async def ready(self, _: Request) -> Response:
        files = self._home.files
        return _streamed(self._jobs.events(lambda _: {"reload": files.ready() is not None}))


class _Uploads:
    """The opening and closing of files."""

    def __init__(self, home: Home) -> None:
        self._home, self._files = home, home.files

    async def reading(self, request: Request) -> Response:
        """Say how the reading stands, with the strip that shows it unless that has been `seen`."""
        files = self._files
        version, waiting = str(files.version), files.waiting
        is_news = request.query_params.get("seen") != version
        return JSONResponse(
            {
                "version": version,
                "strip": rendered("reading.html", files=files) if is_news else None,
                "progress": waiting[0].job.progress if waiting else None,
                "stamp": files.stamp,
            }
        )

    async def upload(self, request: Request) -> Response:
        """Take a file, and tell of its reading, which goes on whether or not anybody listens."""
        try:
            waiting = await received(request, self._home)
        except PbnToolsError as error:
            self._files.refuse(str(error))
            return JSONResponse({"error": str(error)})
        if isinstance(waiting, str):
            return JSONResponse({}, headers={"Location": waiting})

        async def events() -> AsyncGenerator[Event, None]:
            while not waiting.outcome:
                yield waiting.job.progress
                await asyncio.sleep(BETWEEN_EVENTS)
            yield waiting.outcome

        return _streamed(events())

    async def stop(self, _: Request) -> Response:
        self._files.stop_reading()
        return Response(status_code=204)

    async def dismiss(self, _: Request) -> Response:
        self._files.dismiss_refusals()
        return Response(status_code=204)

    def close(self, request: Request) -> Response:
        self._files.close(request.query_params.get("name"))
        return RedirectResponse("/", 303)
