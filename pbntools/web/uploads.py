"""A request that brings a file or a folder.

A file is the request's whole body. A folder's body begins with a line of JSON that lists the path
and the size of each of its files, and their contents follow in that order.
"""

import io
import json

from starlette.requests import ClientDisconnect, Request

from pbntools.core.errors import RefusalError
from pbntools.core.words import file_name, inert
from pbntools.formats.limits import MEGABYTE
from pbntools.web.library import Library, Waiting

MOST_UPLOADED_MB, MOST_WAITING_MB = 200, 1000


async def received(request: Request, library: Library) -> Waiting:
    """Put the request's file in line to be read, or refuse it."""
    query = request.query_params
    name = " ".join(inert(file_name(query.get("name", ""))).split())[:100] or "upload"
    if "unreadable" in query:
        raise RefusalError(f"The browser could not read {name}. See that it opens, and try again.")
    # The page does not send a file that is too large. It only says so.
    if "large" in query or not (content := await _body(request, name)):
        raise RefusalError(f"{name} is over {MOST_UPLOADED_MB} MB. Zip it, or give it in parts.")
    if library.waiting_bytes + content.tell() > MOST_WAITING_MB * MEGABYTE:
        raise RefusalError(
            f"{name} was not opened, as over {MOST_WAITING_MB:,} MB would be waiting to be read. "
            "Give it again when the others are open."
        )
    return library.add(name, _files_in(content, name) if "folder" in query else content.getvalue())


async def _body(request: Request, name: str) -> io.BytesIO | None:
    """Return the request's body, or None as soon as it is known to be too large."""
    body, most = io.BytesIO(), MOST_UPLOADED_MB * MEGABYTE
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
