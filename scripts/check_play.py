"""Set our `play` column beside endplay's reading of the same records, and explain each difference.

python scripts/check_play.py ZIP... [--every N]

endplay gives up on a whole file at its first fault, and on commentary or an inherited tag. So it is
given one record at a time, and only the parts that bear on the play.
The exit status is 1 if a difference is left unexplained.
"""

import argparse
import re
import sys
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from endplay.parsers import lin, pbn
from endplay.types import Board, Card, Deal, Denom, Player

import pbntools

Record = dict[str, Any]

COLUMNS = ("file", "line", "deal", "contract", "declarer", "play")
SAME, UNEXPLAINED = "the same cards", "UNEXPLAINED"


def records_with_text(path: Path, every: int) -> Iterator[tuple[Record, str]]:
    """Return the records of every so many files, each with the lines that it was read from."""
    files = pbntools.scan(path).select(COLUMNS).collect().partition_by("file")
    with zipfile.ZipFile(path) as archive:
        for records in files[::every]:
            lines = archive.read(records["file"][0]).decode("latin-1").split("\n")
            ends = [*(records["line"][1:] - 1), len(lines)]
            for record, end in zip(records.to_dicts(), ends, strict=True):
                yield record, "\n".join(line.rstrip() for line in lines[record["line"] - 1 : end])


def endplay_board(text: str) -> Board:
    """Have endplay read the parts of a record that bear on its play."""
    if not re.search(r'\[\w+ "', text):
        pairs = re.findall(r"\b(?:md|pc)\|[^|]*\|", text)
        return lin.loads("pn|,,,|" + "".join(pairs).replace("\n", ""))[0]
    text = re.sub(r"\{[^}]*\}", " ", text)
    tags = [re.search(rf'\[{tag} "[^[]*', text) for tag in ("Contract", "Play")]
    lines = [line for tag in tags if tag for line in tag[0].split("\n") if line.strip()]
    return pbn.loads('[Event ""]\n' + "\n".join(lines) + "\n")[0]


def name(card: Card) -> str:
    return "SHDC"[card.suit] + str(card.rank.abbr)


def verdict(record: Record, text: str) -> str:
    """Say how the two readings of a record compare."""
    try:
        board = endplay_board(text)
    except Exception:
        return "endplay cannot read it"
    theirs = [name(card) for card in takewhile(lambda card: card.suit != Denom.nt, board.play)]
    ours = (record["play"] or "").split()
    if ours == theirs:
        return SAME if ours else "no play in either"
    if not (record["contract"] and record["declarer"]) or record["contract"] == "Pass":
        return "we have no contract or declarer to follow the play in"
    trumps = Denom.find(record["contract"][1])
    if board.contract is not None and board.contract.denom != trumps:
        return "endplay takes its trumps from a Contract tag that the auction overrules"
    if theirs[: len(ours)] == ours and record["deal"]:
        return why_we_stop(record, trumps, ours, theirs[len(ours)])
    return UNEXPLAINED


def why_we_stop(record: Record, trumps: Denom, played: list[str], card: str) -> str:
    """Say what endplay's own rules of play make of the first card that we leave out."""
    deal = Deal(record["deal"], Player.find(record["declarer"]).lho, trumps)
    for earlier in played:
        deal.play(earlier)
    if card in played:
        return "we stop before a card that was already played"
    if card not in map(name, deal.curhand):
        if not played:
            return "the first card is not in the opening leader's hand"
        return "we stop before a card that is not in the hand to play"
    return UNEXPLAINED if card in map(name, deal.legal_moves()) else "we stop before a revoke"


def compare(path: Path, every: int = 1) -> Counter[str]:
    """Count an archive's records by verdict, and print where the unexplained ones are."""
    counts: Counter[str] = Counter()
    for record, text in records_with_text(path, every):
        counts[found := verdict(record, text)] += 1
        if found == UNEXPLAINED:
            print(f"{UNEXPLAINED}: {record['file']}, line {record['line']}")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", type=Path, nargs="+", metavar="ZIP")
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth file.")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    unexplained = 0
    for path in arguments.archives:
        counts = compare(path, arguments.every)
        unexplained += counts[UNEXPLAINED]
        print(f"{path.name}: {counts.total():,} records")
        for found, count in counts.most_common():
            print(f"{count:>9,}  {found}")
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
