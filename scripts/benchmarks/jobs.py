"""The jobs that are timed on two commits. They use only public commands and functions."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from benchmarks.dealing import RAISE

ALLOWANCE = 1.05
CONVERT_ALLOWANCE = 1.25


@dataclass(frozen=True)
class TimedJob:
    """One run of Python. Among its arguments, `{n}` is its size and other braces name an input."""

    arguments: list[str]
    size: int = 1
    allowance: float = ALLOWANCE  # The most that its time may be, over the other commit's.
    statuses: tuple[int, ...] = (0,)


def _command(line: str, **options) -> TimedJob:
    return TimedJob(["-m", "pbntools", *shlex.split(line)], **options)


def _python(code: str, *arguments: str, **options) -> TimedJob:
    return TimedJob(["-c", f"import sys, pbntools\n{code}", *arguments], **options)


_NOTRUMP = "--dealer S --calls '1NT P 3NT AP' --seed 1"
_LEADER = f"--hand 'west AJT32.JT832.32.2' {_NOTRUMP}"
_DECLARER = f"--hand 'south AJ4.KQ5.AT83.Q72' --hand 'north K93.J64.KJ95.K83' --play H3 {_NOTRUMP}"
_RESPONDER = "--hand 'south J743.K54.QJ.A972' --dealer N --calls '1NT P 2C P 2S P' --seed 1"
_SUITS = "AKJT-432 AQT9-432 KJ94-A53 J4-KT86 AJT-5432 QT3-A954 KJ975-3 J53-K972"
_PLAY_SUITS = """
for pair in sys.argv[2].split()[: int(sys.argv[1])]:
    print(pbntools.suit_play(*pair.split("-")).write_csv())
"""

JOBS = {
    "start-help": _command("--help"),
    "start-odds": _command("odds split 5"),
    "start-import": _python("print(pbntools.read.__name__)"),
    "splits-pbn": _command("splits {pbn} -o out.csv"),
    "splits-tournaments": _command("splits {tournaments} -o out.csv"),
    "splits-vugraph": _command("splits {vugraph} -o out.csv"),
    "splits-parquet": _command("splits {parquet} -o out.csv"),
    "splits-their-parquet": _command("splits {their_parquet} -o out.csv"),
    "splits-page": _command("splits {study} -o out.html"),
    "convert-pbn": _command("convert {pbn} -o out.parquet", allowance=CONVERT_ALLOWANCE),
    "convert-tournaments": _command(
        "convert {tournaments} -o out.parquet", allowance=CONVERT_ALLOWANCE
    ),
    "convert-vugraph": _command("convert {vugraph} -o out.parquet", allowance=CONVERT_ALLOWANCE),
    "convert-parquet": _command("convert {parquet} -o out.pbn", allowance=CONVERT_ALLOWANCE),
    "read": _python("print(pbntools.read(sys.argv[1]).height)", "{tournaments}"),
    "results": _command("results {parquet} --by lead-kind -o out.csv"),
    "check": _command("check {championships} -o out.csv", statuses=(0, 1)),
    "simulate-where": _command(
        f"simulate -n {{n}} --where '{RAISE}' --seed 1 -o out.pbn", size=200_000
    ),
    "simulate-auction": _command("simulate -n {n} -a 1H-2H-4H --seed 1 -o out.pbn", size=50_000),
    "bid": _command("bid {deals} --seed 1 -o out.pbn"),
    "locate-leader": _command(f"locate {_LEADER} -o out.csv"),
    "locate-declarer": _command(f"locate {_DECLARER} -o out.csv"),
    "lead": _command(f"lead {_LEADER} -n {{n}} -o out.csv", size=120),
    "compare": _command(f"compare 3NT:N 4S:N {_RESPONDER} -n {{n}} -o out.csv", size=80),
    "solve-contracts": _command("solve {contracts} --contract 4S:S -o out.pbn"),
    "solve-tables": _command("solve {tables} --table -o out.pbn"),
    "suit": _python(_PLAY_SUITS, "{n}", _SUITS, size=len(_SUITS.split())),
    "dealer": _command("dealer {script} -v -s 1 -p {n}", size=5000),
}


def named(names: Iterable[str]) -> list[str]:
    """Return the jobs with these names. `splits` stands for every job that starts `splits-`."""
    starts = tuple(f"{name}-" for name in names)
    return [job for job in JOBS if f"{job}-".startswith(starts)]
