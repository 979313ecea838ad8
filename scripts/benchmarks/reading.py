"""This part times `splits` beside endplay's reader, and sees how it and `convert` scale."""

import time
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import Figure, Setup, endplay_rate, pbntools
from benchmarks.inputs import pbn_file

SAMPLE, LARGE, HUGE = 10_000, 500_000, 5_000_000


def run(setup: Setup) -> Iterator[Figure]:
    yield from generated(setup)
    yield tournaments(setup)
    yield from vugraph(setup)


def generated(setup: Setup) -> Iterator[Figure]:
    """Measure `splits` and `convert` on large generated files."""
    folder, csv = setup.folder, setup.folder / "splits.csv"
    few, many, most = map(setup.size, (SAMPLE, LARGE, HUGE))
    sample, large, huge = (pbn_file(folder, count) for count in (few, many, most))

    seconds, peer = in_turn(setup, large, [sample])
    yield against_endplay(f"`splits`, {many:,} records", many / seconds, peer, 25)

    scaled = pbntools("splits", huge, "-o", csv)
    yield memory(f"`splits`, {most:,} distinct deals", scaled.megabytes)
    growth = scaled.seconds / seconds
    yield Figure(
        "`splits`, ten times the records",
        f"{growth:.1f} times as long ({scaled.seconds:.1f} s)",
        "at most 11",
        growth <= 11,
    )

    stored = folder / "huge.parquet"
    yield memory(
        f"`convert`, {most:,} records, PBN to Parquet",
        pbntools("convert", huge, "-o", stored).megabytes,
    )
    again = folder / "again.pbn"
    yield memory(
        f"`convert`, {most:,} records, Parquet to PBN",
        pbntools("convert", stored, "-o", again).megabytes,
    )
    again.unlink()
    quick = pbntools("splits", stored, "-o", csv, runs=setup.runs(3))
    gain = scaled.seconds / quick.seconds
    yield Figure(
        f"`splits`, {most:,} records from Parquet",
        f"{gain:.1f} times as fast as from PBN ({quick.seconds:.1f} s)",
        "at least 5",
        gain >= 5,
    )


def in_turn(setup: Setup, source: Path, sample: list[Path]) -> tuple[float, float]:
    """Return our best time and endplay's best rate. Taking turns evens out slow spells."""
    csv = setup.folder / "splits.csv"
    rounds = [
        (pbntools("splits", source, "-o", csv).seconds, endplay_rate(sample, runs=1))
        for _ in range(setup.runs(5))
    ]
    return min(seconds for seconds, _ in rounds), max(rate for _, rate in rounds)


def tournaments(setup: Setup) -> Figure:
    """Measure `splits` on a real archive of PBN."""
    # endplay fails on many of its files, so a small run still needs a fair share of them.
    source = replace(setup, scale=max(setup.scale, 0.1)).archive("tournaments.zip")
    with zipfile.ZipFile(source) as archive:
        count = sum(archive.read(name).count(b"[Deal ") for name in archive.namelist())
        sample = [Path(archive.extract(name, setup.folder)) for name in archive.namelist()[::6]]
    seconds, peer = in_turn(setup, source, sample)
    return against_endplay(f"`splits`, {source.name}", count / seconds, peer, 15)


def vugraph(setup: Setup) -> Iterator[Figure]:
    """Measure `splits`, `convert` and `results` on a real archive of LIN."""
    source = setup.archive("vugraph.zip")
    csv, stored = setup.folder / "splits.csv", setup.folder / "lin.parquet"
    for command, output, target in (("splits", csv, 10), ("convert", stored, 30)):
        peer = min(unzip_and_split(source) for _ in range(setup.runs(2)))
        ours = pbntools(command, source, "-o", output)
        ratio = ours.seconds / peer
        yield Figure(
            f"`{command}`, {source.name}",
            f"{ratio:.1f} times as long as unzipping and splitting "
            f"({ours.seconds:.1f} s against {peer:.1f} s)",
            f"at most {target}",
            ratio <= target,
        )
        yield memory(f"`{command}`, {source.name}", ours.megabytes)
    yield from results(setup, stored, csv)


def results(setup: Setup, archive: Path, csv: Path) -> Iterator[Figure]:
    peer = pbntools("splits", archive, "-o", csv, runs=setup.runs(3)).seconds
    for by in ((), ("--by", "contract"), ("--by", "lead-kind"), ("--by", "player")):
        ours, what = (
            pbntools("results", archive, *by, "-o", csv, runs=setup.runs(3)),
            " ".join(("results", *by)),
        )
        yield Figure(
            f"`{what}`, the same as Parquet",
            f"{ours.seconds / peer:.1f} times as long as `splits` ({ours.seconds:.1f} s against "
            f"{peer:.1f} s), in {ours.megabytes:.0f} MB",
            "at most 2, and under 1,000",
            ours.seconds <= 2 * peer and ours.megabytes < 1000,
        )


def unzip_and_split(source: Path) -> float:
    """Return the seconds for the least that any reader of LIN must do."""
    start = time.perf_counter()
    with zipfile.ZipFile(source) as archive:
        for member in archive.infolist():
            archive.read(member).split(b"|")
    return time.perf_counter() - start


def against_endplay(what: str, rate: float, peer: float, target: int) -> Figure:
    measured = f"{rate / peer:.1f} times endplay ({rate:,.0f} records a second against {peer:,.0f})"
    return Figure(what, measured, f"at least {target}", rate / peer >= target)


def memory(what: str, megabytes: float) -> Figure:
    return Figure(f"{what}: peak memory", f"{megabytes:,.0f} MB", "under 1,000", megabytes < 1000)
