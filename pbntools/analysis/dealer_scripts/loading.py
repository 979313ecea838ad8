"""Reads a script from its file, or from its text."""

import os
import re
import sys
from contextlib import nullcontext
from pathlib import Path

from pbntools.core.errors import SourceError, UsageError
from pbntools.core.output import PathLike
from pbntools.formats.paths import STANDARD_INPUT
from pbntools.formats.problems import Unreadable
from pbntools.formats.text import check_encoding, plain_text
from pbntools.query.script import Script
from pbntools.query.script_parser import LONGEST_SCRIPT, parse_script

_MOST_BYTES = 4 * LONGEST_SCRIPT + 4  # Enough to be too long in any encoding.


def loaded(script: PathLike | Script, encoding: str | None = None) -> Script:
    """Return a parsed script. Text with a space is the script itself, unless it names a file."""
    if isinstance(script, Script):
        return script
    if not isinstance(script, str | os.PathLike):
        raise UsageError(f"A script is a file's name or its text, not {script!r:.60}.")
    if isinstance(script, str) and re.search(r"\s|\(", script):
        is_file = os.path.lexists(script) or re.fullmatch(r".*\.\w+", script)
        if not is_file:
            return parse_script(script)
    return parse_script(_text(os.fspath(script), encoding))


def _text(name: str, encoding: str | None) -> str:
    check_encoding(encoding)
    try:
        is_piped = name == STANDARD_INPUT
        with nullcontext(sys.stdin.buffer) if is_piped else Path(name).open("rb") as file:
            content = file.read(_MOST_BYTES)
        text = b"".join(plain_text(iter([content]), encoding)).decode()
    except (OSError, ValueError, Unreadable) as error:
        reason = getattr(error, "strerror", None) or error
        raise SourceError(f"Cannot read the script {name}: {str(reason).rstrip('.')}.") from error
    if not text.strip():
        raise SourceError("The script is empty. Give one such as: produce 8 hcp(south) >= 15")
    return text
