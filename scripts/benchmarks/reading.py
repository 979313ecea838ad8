"""The main job against endplay's reader, and how it scales."""

import sys
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure, endplay_rate, pbntools
from benchmarks.inputs import pbn_file

ARCHIVE = Path(__file__).resolve().parents[3] / "shared" / "data" / "tournaments.zip"
VUGRAPH = ARCHIVE.with_name("vugraph.zip")
SAMPLE, LARGE, HUGE = 10_000, 500_000, 5_000_000


def run(folder: Path) -> Iterator[Figure]:
    sample, large, huge = (pbn_file(folder, count) for count in (SAMPLE, LARGE, HUGE))
    csv = folder / "splits.csv"

    seconds, peer = in_turn(large, csv, [sample])
    yield against_endplay(f"`splits`, {LARGE:,} records", LARGE / seconds, peer, 25)
    yield from real_archive(folder, csv)
    yield from vugraph(folder, csv)

    scaled = pbntools("splits", huge, "-o", csv)
    yield memory(f"`splits`, {HUGE:,} distinct deals", scaled.megabytes)
    growth = scaled.seconds / seconds
    yield Figure(
        "`splits`, ten times the records",
        f"{growth:.1f} times as long ({scaled.seconds:.1f} s)",
        "at most 11",
        growth <= 11,
    )

    stored = folder / "huge.parquet"
    yield memory(
        f"`convert`, {HUGE:,} records, PBN to Parquet",
        pbntools("convert", huge, "-o", stored).megabytes,
    )
    again = folder / "again.pbn"
    yield memory(
        f"`convert`, {HUGE:,} records, Parquet to PBN",
        pbntools("convert", stored, "-o", again).megabytes,
    )
    again.unlink()
    quick = pbntools("splits", stored, "-o", csv, runs=3)
    gain = scaled.seconds / quick.seconds
    yield Figure(
        f"`splits`, {HUGE:,} records from Parquet",
        f"{gain:.1f} times as fast as from PBN ({quick.seconds:.1f} s)",
        "at least 5",
        gain >= 5,
    )


def in_turn(source: Path, csv: Path, sample: list[Path]) -> tuple[float, float]:
    """Our best time and endplay's best rate. Taking turns evens out a machine's slow spells."""
    rounds = [
        (pbntools("splits", source, "-o", csv).seconds, endplay_rate(sample, runs=1))
        for _ in range(5)
    ]
    return min(seconds for seconds, _ in rounds), max(rate for _, rate in rounds)


def real_archive(folder: Path, csv: Path) -> Iterator[Figure]:
    if not ARCHIVE.exists():
        print(f"Skipped: there is no {ARCHIVE}", file=sys.stderr)
        return
    with zipfile.ZipFile(ARCHIVE) as archive:
        count = sum(archive.read(name).count(b"[Deal ") for name in archive.namelist())
        sample = [Path(archive.extract(name, folder)) for name in archive.namelist()[::6]]
    seconds, peer = in_turn(ARCHIVE, csv, sample)
    yield against_endplay(f"`splits`, {ARCHIVE.name}", count / seconds, peer, 15)


def vugraph(folder: Path, csv: Path) -> Iterator[Figure]:
    if not VUGRAPH.exists():
        print(f"Skipped: there is no {VUGRAPH}", file=sys.stderr)
        return
    for command, output, target in (("splits", csv, 10), ("convert", folder / "lin.parquet", 30)):
        peer = min(unzip_and_split() for _ in range(2))
        ours = pbntools(command, VUGRAPH, "-o", output)
        ratio = ours.seconds / peer
        yield Figure(
            f"`{command}`, {VUGRAPH.name}",
            f"{ratio:.1f} times as long as unzipping and splitting "
            f"({ours.seconds:.1f} s against {peer:.1f} s)",
            f"at most {target}",
            ratio <= target,
        )
        yield memory(f"`{command}`, {VUGRAPH.name}", ours.megabytes)
    yield from results(folder / "lin.parquet", csv)


def results(archive: Path, csv: Path) -> Iterator[Figure]:
    peer = pbntools("splits", archive, "-o", csv, runs=3).seconds
    for by in ((), ("--by", "contract"), ("--by", "lead-kind"), ("--by", "player")):
        ours, what = (
            pbntools("results", archive, *by, "-o", csv, runs=3),
            " ".join(("results", *by)),
        )
        yield Figure(
            f"`{what}`, the same as Parquet",
            f"{ours.seconds / peer:.1f} times as long as `splits` ({ours.seconds:.1f} s against "
            f"{peer:.1f} s), in {ours.megabytes:.0f} MB",
            "at most 2, and under 1,000",
            ours.seconds <= 2 * peer and ours.megabytes < 1000,
        )


def unzip_and_split() -> float:
    """The seconds for the least that any reader of LIN must do."""
    start = time.perf_counter()
    with zipfile.ZipFile(VUGRAPH) as archive:
        for member in archive.infolist():
            archive.read(member).split(b"|")
    return time.perf_counter() - start


def against_endplay(what: str, rate: float, peer: float, target: int) -> Figure:
    measured = f"{rate / peer:.1f} times endplay ({rate:,.0f} records a second against {peer:,.0f})"
    return Figure(what, measured, f"at least {target}", rate / peer >= target)


def memory(what: str, megabytes: float) -> Figure:
    return Figure(f"{what}: peak memory", f"{megabytes:,.0f} MB", "under 1,000", megabytes < 1000)
