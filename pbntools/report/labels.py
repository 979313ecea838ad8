"""The names that pages give to patterns, and to the groups of `by`."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from pbntools.query.patterns import ALL, CONTESTED, RANDOM, UNCONTESTED, Pattern
from pbntools.report.wording import card_text, holding_text, suit_text, with_symbols

_TITLES = {
    RANDOM: "Random control",
    UNCONTESTED: "Uncontested auctions",
    CONTESTED: "Contested auctions",
    ALL: "All auctions",
}
_VULNERABLE = {"none": "None vul", "we": "We are vul", "they": "They are vul", "both": "Both vul"}
GROUP_NAMES = {
    "vulnerable": _VULNERABLE,
    "position": {"1": "1st seat", "2": "2nd seat", "3": "3rd seat", "4": "4th seat"},
}


def pattern_title(pattern: Pattern) -> str:
    return _TITLES.get(pattern.written) or with_symbols(pattern.written)


def label_text(key: str, label: str) -> str:
    """Return a label under one key as a page prints it."""
    if key == "contract":
        return with_symbols(label)
    if key in ("strain", "lead-suit", "suit"):
        return suit_text(label)
    if key in ("lead", "card", "led", "winning"):
        return card_text(label)
    if key in ("holding", "left") or key.lower().startswith("rank"):
        return holding_text(label)
    return GROUP_NAMES.get(key, {}).get(label, label)


def short_labels(groups: pl.Series, keys: Sequence[str]) -> dict[str, str]:
    """Cut the labels that are paths to their last part, and number those that are then alike."""
    if not {"source", "file"} & set(keys):
        return {}
    labels = groups.drop_nulls().unique(maintain_order=True).to_list()
    short = {label: re.sub(r"[^,]*[/\\](?=[^,])", " ", label).strip() for label in labels}
    times, seen = Counter(short.values()), Counter[str]()
    for label, name in short.items():
        seen[name] += 1
        short[label] = f"{name} ({seen[name]})" if times[name] > 1 else name
    return short
