"""The tags and the alerts that one record keeps in its `tags`."""

import re
from typing import Any

from pbntools.core.stored_tags import COMMENT
from pbntools.formats.pbn import auctions

Record = dict[str, Any]


def tag_named(record: Record, name: str) -> Record:
    """Return a record's first tag of this name, which is empty if there is none."""
    return next((tag for tag in record["tags"] or () if tag["name"] == name), {})


def stored_tag(record: Record, name: str) -> tuple[str, str]:
    """Return a stored tag's value, and its text without comments."""
    tag = tag_named(record, name)
    return tag.get("value") or "", re.sub(COMMENT, " ", tag.get("text") or "")


def call_meanings(record: Record) -> dict[int, str]:
    """Return the explanations of a record's calls by turn, counting from 1."""
    notes = [
        e["value"].partition(":")
        for e in record["tags"] or ()
        if e["name"] == "Note" and e["value"]
    ]
    texts = {f"={number.strip()}=": text for number, _, text in reversed(notes)}
    turn, meanings = 0, dict[int, str]()
    for word in stored_tag(record, "Auction")[1].encode().split():
        for code, mark in auctions.parts(word):
            turn += code < auctions.ALL_PASS
            meanings |= {turn: texts[mark]} if mark in texts else {}
    return meanings
