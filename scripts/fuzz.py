"""Damage the fixtures at random, and see that every parser copes: `python scripts/fuzz.py SECONDS`.

A damaged file may be refused, but only with our own error, and only quickly. What is read must
come back the same after being written. Each failing input is saved, and its place printed.
"""

import gzip
import io
import random
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pbntools

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
SCRIPTS = "*.dlr"
KINDS = (
    *("cases/*.pbn", "generators/deal*", "lin/*", "score-tables/*", "stored/*.parquet"),
    *("field/*", "tables/*", SCRIPTS),
)
JUNK = [
    *(bytes([mark]) for mark in b'{}[]";%\\#\n\r\0| .-*=$!?^+,0'),
    *(b"\n\n", b'"#"', b'"##', b"10", b"AP", b"qx|", b"md|", "♠²\u2028".encode()),
    *(b"ub|2|", b"up|1|", b"mb|", b"vg|", b"%7C", b"> ", b"<br>", b"null"),
]
STABLE = (
    "event",
    "board",
    "north",
    "dealer",
    "vulnerable",
    "deal",
    "auction",
    "contract",
    "tricks",
    "lead",
)


def damaged(content: bytes, rng: random.Random) -> bytes:
    changed = bytearray(content)
    for _ in range(rng.choice([1, 2, 5, 20])):
        at, elsewhere = rng.randrange(len(changed) + 1), rng.randrange(len(content))
        new = rng.choice([b"", rng.randbytes(1), rng.choice(JUNK), content[elsewhere:][:80]])
        changed[at : at + rng.choice([0, 0, 1, 1, 4, 60])] = new
    return bytes(changed)


def packed(content: bytes, rng: random.Random) -> bytes:
    if rng.random() < 0.3:
        return gzip.compress(content)
    buffer = io.BytesIO()
    method = rng.choice([zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("one", content)
        archive.writestr("two", content)
    return buffer.getvalue()


def exercise(path: Path, rng: random.Random) -> None:
    start = time.perf_counter()
    try:
        records = pbntools.read(path, score_tables=rng.random() < 0.5)
    except pbntools.PbnToolsError:
        return
    pbntools.check(path)
    pbntools.check(records)
    pbntools.write(records, path.with_name("again.pbn"))
    again = pbntools.read(path.with_name("again.pbn"))
    for column in STABLE:
        assert again[column].equals(records[column]), f"{column} changed on being written"
    pbntools.write(records, path.with_name("again.lin"))
    table = path.with_name(rng.choice(["again.csv", "again.json"]))
    pbntools.write(records, table)
    again = pbntools.read(table)
    for column in (*STABLE, "score", "tags"):
        assert again[column].equals(records[column]), f"{column} changed in {table.name}"
    assert time.perf_counter() - start < 5, "slow"


def run_script(path: Path, _: random.Random) -> None:
    with suppress(pbntools.PbnToolsError):
        pbntools.run_dealer(path, produce=3, generate=1000, statistics=True)


def main(seconds: float) -> int:
    warnings.simplefilter("ignore", pbntools.PbnToolsWarning)
    folder, rng = Path(tempfile.mkdtemp()), random.Random()
    runs: Counter[str] = Counter()
    failures = set()
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        kind = rng.choice(KINDS)
        content = rng.choice(sorted(FIXTURES.glob(kind))).read_bytes()[:20_000]
        if rng.random() < 0.15:
            kind, content = "archives", packed(content, rng)
        path = folder / "input"
        path.write_bytes(damaged(content, rng))
        runs[kind] += 1
        try:
            (run_script if kind == SCRIPTS else exercise)(path, rng)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (failure := (place.filename, place.lineno, str(error)[:20])) not in failures:
                failures.add(failure)
                print(path.rename(folder / f"failure-{len(failures)}"), *failure[:2], repr(error))
    print(f"{len(failures)} kinds of failure in these runs: {dict(runs)}")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if len(sys.argv) > 1 else 60))
