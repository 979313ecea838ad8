"""A request that brings a file or a folder.

A file is the request's whole body. A folder's body begins with a line of JSON that lists the path
and the size of each of its files, and their contents follow in that order.
"""

import io
import json

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request

from pbntools.agreements.card_lines import MOST_BYTES
from pbntools.core.errors import RefusalError
from pbntools.core.words import file_name, inert
from pbntools.formats.limits import MEGABYTE
from pbntools.formats.text import plain_text
from pbntools.web.files import Waiting
from pbntools.web.forms import address
from pbntools.web.home import Home
from pbntools.web.library.cards import SUFFIX, card_name
from pbntools.web.restoring import export_in, restore

MOST_UPLOADED_MB, MOST_WAITING_MB = 200, 1000


async def received(request: Request, home: Home) -> Waiting | str:
    """Put the request's file in line to be read, or refuse it.

    A card or an exported library is taken in at once, and the page that shows it is returned.
    """
    query, files = request.query_params, home.files
    name = " ".join(inert(file_name(query.get("name", ""))).split())[:100] or "upload"
    if "unreadable" in query:
        raise RefusalError(f"The browser could not read {name}. See that it opens, and try again.")
    # The page does not send a file that is too large. It only says so.
    if "large" in query or not (content := await body_of(request, name)):
        raise RefusalError(f"{name} is over {MOST_UPLOADED_MB} MB. Zip it, or give it in parts.")
    if files.waiting_bytes + content.tell() > MOST_WAITING_MB * MEGABYTE:
        raise RefusalError(
            f"{name} was not opened, as over {MOST_WAITING_MB:,} MB would be waiting to be read. "
            "Give it again when the others are open."
        )
    if name.lower().endswith(SUFFIX) and "folder" not in query:
        text = b"".join(plain_text(iter([content.getvalue()[: MOST_BYTES + 1]]), None)).decode()
        await run_in_threadpool(home.cards.save, name := card_name(name), text, over=None)
        return address("/system", card=name)
    contents = _files_in(content, name) if "folder" in query else content.getvalue()
    if export := await run_in_threadpool(export_in, contents):
        await run_in_threadpool(restore, home, name, export)
        return address("/library", restored=1)
    return await run_in_threadpool(files.add, name, contents, query.get("batch", "")[:40])


async def body_of(
    request: Request, name: str, most_mb: int = MOST_UPLOADED_MB
) -> io.BytesIO | None:
    """Return the request's body, or None as soon as it is known to be too large."""
    body, most = io.BytesIO(), most_mb * MEGABYTE
    if int(request.headers.get("content-length", 0)) > most:
        return None
    try:
        async for chunk in request.stream():
            body.write(chunk)
            if body.tell() > most:
                return None
    except ClientDisconnect:
        raise RefusalError(f"{name} did not arrive whole. Give it again.") from None
    return body


def _files_in(body: io.BytesIO, name: str) -> list[tuple[str, bytes]]:
    body.seek(0)
    try:
        files = [(inert(path), body.read(size)) for path, size in json.loads(body.readline())]
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise RefusalError(f"The folder {name} did not arrive whole. Give it again.") from None
    if not files:
        raise RefusalError(f"The folder {name} holds no files.")
    return sorted(files, key=lambda file: file[0].split("/"))
