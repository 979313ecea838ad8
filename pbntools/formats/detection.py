"""A file's format, told by its content."""

from collections.abc import Iterator

from pbntools.formats.containers import not_bridge_data
from pbntools.formats.input_file import InputFile, Part
from pbntools.formats.registry import FORMATS, RefusedFormat, formats_in_words
from pbntools.options.spelling import option


def contents(file: InputFile) -> Iterator[Part]:
    """Read the file by the first format that recognises it."""
    origin = file.member.origin
    for entry in FORMATS:
        if isinstance(entry, RefusedFormat):
            if entry.starts(file.sample if entry.is_text else file.member.head):
                raise not_bridge_data(origin, f"It is {entry.reason}.")
        elif entry.functions.recognise(file):
            yield from entry.functions.read(file)
            return
    encoding = option("encoding")
    hint = f"Is {encoding} right?" if file.encoding else f"Check the file, or give its {encoding}."
    raise not_bridge_data(origin, f"It is not {formats_in_words()}. {hint}")
