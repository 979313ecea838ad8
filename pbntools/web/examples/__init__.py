"""Two invented games, for the pages that have nothing to show until the user gives a file.

`scripts/make_fixtures.py` makes them.
"""

from functools import cache
from importlib.resources import files

from pbntools.core.notes import unheard
from pbntools.formats.limits import Limits
from pbntools.formats.paths import Input
from pbntools.formats.reading import SourceReader
from pbntools.web.open_files import OpenFile, no_records
from pbntools.web.record_store import RecordStore

MATCH, CLUB = "invented-match.pbn", "invented-club.xml"
EXAMPLES = {MATCH: "Example: an invented match", CLUB: "Example: an invented club game"}


@cache
def example(name: str) -> RecordStore:
    given = Input(name, name, None, True, files(__name__).joinpath(name).read_bytes())
    with unheard():
        reading = SourceReader([given], Limits(), None, False)
        return RecordStore((OpenFile.read(name, reading, no_records()),))
