"""The explorer's server, which listens on the loopback address alone."""

import mimetypes
import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import uvicorn

from pbntools.core.errors import RefusalError
from pbntools.core.notes import check_stop, current_notes, remark, warn
from pbntools.formats.reading import SourceReader
from pbntools.models.file import load
from pbntools.options.spelling import option
from pbntools.web.app import application
from pbntools.web.home import Home
from pbntools.web.library.database import Library
from pbntools.web.pages.auctions import warm_up

LOOPBACK, USUAL_PORT = "127.0.0.1", 8052
_LONGEST_ADDRESS = 2_000_000  # It may hold a whole script.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def serve(
    reading: SourceReader | None,
    *,
    port: int | None,
    opens_browser: bool,
    library: Path | None,
    model: Path | None,
) -> NoReturn:
    """Serve the explorer until Ctrl-C."""
    if model:
        load(model)
    listener = _listening(port)
    # Otherwise the last part of a streamed reply waits some 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    # Windows's registry may give these other types, and a browser would then not use the files.
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    home = Home(Library.at_start(library), warm_up, model)
    if home.library.trouble:
        warn(home.library.trouble)
    if reading:  # Its answers are then about these sources alone.
        home.files.start_with(reading, current_notes().sources)
    else:
        for kept in home.files.kept.all():
            if kept.is_open:
                home.files.open_kept(kept)
    config = uvicorn.Config(
        application(home, port),
        http="h11",
        ws="none",
        lifespan="off",
        log_level="critical",
        h11_max_incomplete_event_size=_LONGEST_ADDRESS,
    )
    threading.Thread(target=uvicorn.Server(config).run, args=[[listener]], daemon=True).start()
    with suppress(KeyboardInterrupt):
        print(address := f"http://{LOOPBACK}:{port}/", flush=True)
        remark("The explorer is at that address. Press Ctrl-C to stop it.")
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        while True:
            check_stop()
            time.sleep(0.1)
    # The library is whole at every moment, and Python would otherwise wait for the solver's batch.
    sys.stderr.flush()
    os._exit(0)


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((LOOPBACK, 0))
        raise RefusalError(
            f"Port {port} is in use, or not allowed. Give another, or leave out {option('port')}."
        ) from error
