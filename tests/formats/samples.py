"""Invented games for the reader's tests, built without any pbntools code."""

import io
import random
import zipfile

import polars as pl

import pbntools

SEATS = "NESW"
RANKS = "AKQJT98765432"
BIDS = [f"{level}{strain}" for level in range(1, 8) for strain in ("C", "D", "H", "S", "NT")]
DEAL = "N:AK52.K74.Q83.J62 QJT.Q93.KJ72.T84 9874.AJ2.A5.AK93 63.T865.T964.Q75"
OTHER_DEAL = "N:.KQ9642.AJ5.K873 KJ8742.J.T962.Q5 A95.AT83.K7.AJ62 QT63.75.Q843.T94"
NAMES = ["Søby, Åse", "O'Hara", 'Ivo "Ace" Elm', "<script>", "C:\\new", "Fern {Ash}", "a;b"]
PLACE = ("source", "file", "line")


def random_hands(rng):
    pack = rng.sample(range(52), 52)
    return [
        ".".join("".join(RANKS[c % 13] for c in sorted(hand) if c // 13 == s) for s in range(4))
        for hand in (pack[seat::4] for seat in range(4))
    ]


def random_auction(rng, dealer):
    """A legal, finished auction, with its contract and declarer, worked out call by call."""
    calls, bid, bidder, doubled, named = [], -1, None, "", {}
    while len(calls) < 4 or calls[-3:] != ["Pass"] * 3:
        seat, choice = (dealer + len(calls)) % 4, rng.random()
        theirs = bidder is not None and (seat - bidder) % 2 == 1
        if choice < 0.3 and bid < 31:
            bid, bidder, doubled = bid + rng.randint(1, 3), seat, ""
            named.setdefault((seat % 2, BIDS[bid][1:]), seat)
            calls.append(BIDS[bid])
        elif choice < 0.42 and ((doubled == "" and theirs) or (doubled == "X" and not theirs)):
            doubled += "X"
            calls.append(doubled)
        else:
            calls.append("Pass")
    if bidder is None:
        return calls, "Pass", None
    return calls, BIDS[bid] + doubled, SEATS[named[bidder % 2, BIDS[bid][1:]]]


def random_records(seed, count):
    """What the frame should say."""
    rng = random.Random(seed)
    records = []
    for board in range(1, count + 1):
        dealer = rng.randrange(4)
        calls, contract, declarer = random_auction(rng, dealer)
        records.append(
            {
                "event": rng.choice(["Lakeside Cup", "Spring Pairs"]),
                "board": str(board),
                "north": rng.choice(NAMES),
                "dealer": SEATS[dealer],
                "vulnerable": rng.choice(["None", "NS", "EW", "All"]),
                "deal": "N:" + " ".join(random_hands(rng)),
                "auction": " ".join(calls),
                "contract": contract,
                "declarer": declarer,
                "tricks": declarer and rng.randrange(14),
            }
        )
    return records


def game(record, *, first_hand=0, dashes=0, case=str):
    """A record as PBN. The deal may start at any seat, and the auction before the dealer."""
    hands = record["deal"][2:].split(" ")
    name = record["north"].replace("\\", "\\\\").replace('"', '\\"')
    tokens = ["-"] * dashes + record["auction"].split()
    deal = f"{SEATS[first_hand]}:{' '.join(hands[first_hand:] + hands[:first_hand])}"
    lines = [
        f'[Event "{record["event"]}"]',
        f'[Board "{record["board"]}"]',
        f'[North "{name}"]',
        f'[Dealer "{case(record["dealer"])}"]',
        f'[Vulnerable "{case(record["vulnerable"])}"]',
        f'[Deal "{case(deal)}"]',
        f'[Declarer "{case(record["declarer"] or "")}"]',
        f'[Contract "{case(record["contract"])}"]',
        f'[Result "{"" if record["tricks"] is None else record["tricks"]}"]',
        f'[Auction "{SEATS[(SEATS.index(record["dealer"]) - dashes) % 4]}"]',
        *(case(" ".join(tokens[i : i + 4])) for i in range(0, len(tokens), 4)),
    ]
    return "\n".join(lines) + "\n"


def pbn(records, **layout):
    return "\n".join(game(record, **layout) for record in records)


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read(folder, content, name="games.pbn", **options):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return pbntools.read(path, **options)


def said(frame, records):
    """The frame's version of these records."""
    return frame.select(records[0].keys()).to_dicts()


def kinds(frame):
    return frame["problems"].list.eval(pl.element().struct.field("kind")).to_list()
