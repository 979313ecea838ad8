"""What pages call patterns, and the groups of `by`."""

import re
from collections import Counter

import polars as pl

from pbntools.query.patterns import ALL, CONTESTED, RANDOM, UNCONTESTED, Pattern
from pbntools.report.wording import with_symbols

_TITLES = {
    RANDOM: "Random control",
    UNCONTESTED: "Uncontested auctions",
    CONTESTED: "Contested auctions",
    ALL: "All auctions",
}
GROUP_NAMES = {
    "vulnerable": {
        "none": "None vul",
        "we": "We are vul",
        "they": "They are vul",
        "both": "Both vul",
    },
    "position": {"1": "1st seat", "2": "2nd seat", "3": "3rd seat", "4": "4th seat"},
}


def pattern_title(pattern: Pattern) -> str:
    return _TITLES.get(pattern.written) or with_symbols(pattern.written)


def short_labels(groups: pl.Series) -> dict[str, str]:
    """Labels that are paths, cut to their last part, and numbered if two are then alike."""
    labels = groups.drop_nulls().unique(maintain_order=True).to_list()
    short = {label: re.sub(r"[^,]*[/\\](?=[^,])", " ", label).strip() for label in labels}
    times, seen = Counter(short.values()), Counter[str]()
    for label, name in short.items():
        seen[name] += 1
        short[label] += f" ({seen[name]})" * (times[name] > 1)
    return short
