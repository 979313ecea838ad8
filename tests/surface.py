"""What programs can rely on: names, arguments, commands, flags and columns, one to a line.

`fixtures/released-surface.txt` holds these lines as they were released. Only add to it.
"""

import inspect
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import click
import polars as pl

import pbntools
from pbntools.cli.main import pbntools as top

FIXTURES = Path(__file__).parent.parent / "fixtures"
CLUB = FIXTURES / "club.pbn"


def commands(group=top, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def names() -> Iterator[str]:
    for name in pbntools.__all__:
        thing = getattr(pbntools, name)
        if inspect.isclass(thing):
            yield f"class {name}({thing.__mro__[1].__name__})"
            continue
        for place, argument in enumerate(inspect.signature(thing).parameters.values()):
            default = "" if argument.default is argument.empty else f" = {argument.default!r}"
            where = "" if argument.kind >= argument.KEYWORD_ONLY else f" at {place}"
            yield f"function {name}: {argument.kind.description} {argument.name}{where}{default}"


def flags() -> Iterator[str]:
    for name, command in commands():
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        for parameter in command.params:
            spellings = parameter.opts
            if parameter in arguments:
                spellings = [f"argument {arguments.index(parameter)}"]
            takes = "flag" if getattr(parameter, "is_flag", False) else f"takes {parameter.nargs}"
            traits = [takes, *["repeats"] * parameter.multiple]
            traits += ["optional"] * (not parameter.required)
            traits += [f"accepts {choice}" for choice in getattr(parameter.type, "choices", ())]
            yield from (f"command {name}: {s} {trait}" for s in spellings for trait in traits)


def columns(folder: Path) -> Iterator[str]:
    records = pbntools.read(CLUB)
    solved = records.with_columns(dd_tricks=pl.col("tricks"))
    match, game = (
        pbntools.read(FIXTURES / name) for name in ("lin/match.lin", "clubs/tuesday.xml")
    )
    with warnings.catch_warnings(action="ignore"):
        frames = {
            "read": records,
            "scan": pbntools.scan(CLUB).head(0).collect(),
            "simulate": pbntools.simulate(1),
            "bid": pbntools.bid(records),
            "check": pbntools.check(CLUB),
            "splits": pbntools.splits(records, auctions="all"),
            "splits in full": pbntools.splits(solved, auctions="all", missing=5, by="year"),
            "auctions": pbntools.auctions(records),
            "next calls": pbntools.auctions(records, auction="1NT-..."),
            "chance": pbntools.chance("hcp(north) > 9"),
            "split_odds": pbntools.split_odds(5),
            "split_odds in full": pbntools.split_odds(2, 1, cards="Qx", explain=True),
            "distribution": pbntools.distribution("hcp", records),
            "openings": pbntools.openings(records, threshold=2),
            "luck": pbntools.luck(1, 2, chance=0.5),
            "fairness": pbntools.fairness(records),
            "repeats": pbntools.fairness(records, repeats=True),
            "results": pbntools.results(records),
            "show": pbntools.show(records, n=1),
            "locate": pbntools.locate(hand=["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"]),
            "suit_play": pbntools.suit_play("AKQ", "432"),
            "run_dealer": pbntools.run_dealer("produce 2 action average 1"),
            "lesson": pbntools.lesson(auction="1NT-3NT", n=1),
            "results in full": pbntools.results(solved, by="level", mean="hcp(north)"),
            "run_dealer deals": pbntools.run_dealer("produce 1"),
            "train": pbntools.train(records, output=folder / "model.npz", epochs=1),
            "explain": pbntools.explain(dealer="N", calls="1NT P 2D"),
            "cards": pbntools.cards(match),
            "cards in groups": pbntools.cards(match, by="seat"),
            "suit_records": pbntools.suit_records("AJx", "xx", match),
            "rank": pbntools.rank(game),
            "rank of a pair": pbntools.rank(game, pair="4"),
        }
        if find_spec("endplay"):
            laydown = pbntools.simulate(1, hand="south AKQJT98765432...", contract="7S:S", seed=1)
            frames |= {
                "lead": pbntools.lead(hand="west AKQJT98765432...", contract="1NT:S", n=1),
                "compare": pbntools.compare(["1NT:S"], hand="west AKQJT98765432...", n=1),
                "solve": pbntools.solve(records.head(1)),
                "from_endplay": pbntools.from_endplay(pbntools.to_endplay(records.head(1))),
                "advise": pbntools.advise(hand="west AKQJT98765432...", contract="1NT:S", n=1),
                "play": pbntools.play(laydown, seed=1),
                "cards solved": pbntools.cards(match.head(1), solve=True),
                "review": pbntools.review(match.head(1), seat="S", quick=True),
            }
    for name, frame in frames.items():
        for place, (column, dtype) in enumerate(frame.schema.items()):
            yield f"frame {name}: column {place} {column} {dtype}"
