"""However a file is laid out or damaged, its sound records read the same."""

import random
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pbntools
from pbntools.formats import containers, input_file
from pbntools.formats.pbn import games, lexer
from tests.formats.samples import PLACE, SEATS, game, kinds, pbn, random_records, read, said, zipped

seeds = st.integers(0, 2**32)
quick = settings(max_examples=25)
JUNK = [
    b"{",
    b"}",
    b"[",
    b"]",
    b'"',
    b";",
    b"%",
    b"\\",
    b"#",
    b"\n",
    b"\n\n",
    b"\r",
    b"\0",
    b"|",
    b" ",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.fixture(scope="module")
def quirks(fixtures):
    """Every case in one file."""
    paths = sorted((fixtures / "cases").glob("*.pbn"))
    return b"\n".join(path.read_bytes() for path in paths if "utf16" not in path.name)


def damaged(content, rng, start=0, end=None):
    """The content with a few bytes between `start` and `end` cut, changed or added."""
    end = len(content) if end is None else end
    part = bytearray(content[start:end])
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(part) + 1)
        part[at : at + rng.choice([0, 0, 1, 1, 5, 60])] = rng.choice([b"", rng.randbytes(2), *JUNK])
    return content[:start] + bytes(part) + content[end:]


@quick
@given(
    seeds,
    st.integers(0, 3),
    st.integers(0, 3),
    st.sampled_from([str, str.lower, str.upper]),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n", " \n", "\n\n"]),
)
def test_first_seat_case_and_line_ends_change_nothing(folder, seed, first_hand, dashes, case, end):
    records = random_records(seed, 6)
    frame = read(
        folder, pbn(records, first_hand=first_hand, dashes=dashes, case=case).replace("\n", end)
    )
    assert said(frame, records) == records
    assert kinds(frame) == [[]] * 6


@quick
@given(seeds)
def test_comments_change_nothing_and_are_all_kept(folder, seed):
    rng, records = random.Random(seed), random_records(seed, 4)
    forms = [" {{c{}c}}", " ; c{}c {{", "\n% c{}c", ' {{c{}c\n\n"[;\n}}', "\n{{c{}c 7NT X}}"]
    lines, added = pbn(records).split("\n"), []
    for number in rng.sample(range(len(lines)), 15):
        if lines[number]:
            lines[number] += rng.choice(forms).format(number)
            added.append(f"c{number}c")
    frame = read(folder, "\n".join(lines))
    assert said(frame, records) == records
    pbntools.write(frame, folder / "again.pbn")
    written = (folder / "again.pbn").read_text(encoding="utf-8")
    assert [comment for comment in added if written.count(comment) != 1] == []
    assert pbntools.read(folder / "again.pbn").drop(PLACE).equals(frame.drop(PLACE))


@settings(max_examples=8)
@given(seeds, st.integers(1, 3))
def test_turning_the_table_changes_no_split(folder, seed, steps):
    def turned(record):
        hands = record["deal"][2:].split(" ")
        seats = {seat: SEATS[(n + steps) % 4] for n, seat in enumerate(SEATS)}
        moved = {name: seats.get(record[name]) for name in ("dealer", "declarer")}
        return record | moved | {"deal": "N:" + " ".join(hands[-steps:] + hands[:-steps])}

    records = random_records(seed, 40)
    before, after = (
        pbntools.splits(read(folder, pbn(table)), auctions=["uncontested", "contested"])
        for table in (records, [turned(record) for record in records])
    )
    assert before["count"].sum() > 0
    assert after.select("auction", "suit", "lho", "count").equals(
        before.select("auction", "suit", "lho", "count")
    )


@pytest.mark.calibration
@pytest.mark.parametrize("size", [97, 256, 701, 2500])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_block_boundary_changes_nothing(folder, quirks, monkeypatch, size, encoding):
    text = quirks.decode().replace("\ufeff", "") + "\n" + pbn(random_records(size, 5))
    content = zipped({name: text.replace("\n", "\r\n").encode(encoding) for name in "ab"})
    whole = read(folder, content)
    monkeypatch.setattr(containers, "CHUNK_BYTES", size)
    monkeypatch.setattr(games, "BLOCK_BYTES", size)
    monkeypatch.setattr(input_file, "_SAMPLE_BYTES", size)
    assert read(folder, content).to_dicts() == whole.to_dicts()


@quick
@given(seeds)
def test_the_shortcut_for_tidy_tags_agrees_with_the_grammar(folder, quirks, seed):
    content = damaged(damaged(quirks, random.Random(seed)), random.Random(seed + 1))
    with_shortcut = read(folder, content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lexer, "_tidy_tags", lambda buffer, lines, *_: (lines[:0], lines[:0]))
        assert read(folder, content).equals(with_shortcut)


@quick
@given(seeds, st.sampled_from([".pbn", ".zip", ".parquet"]))
def test_writing_then_reading_is_the_identity(folder, seed, suffix):
    records = random_records(seed, 8)
    frame = read(folder, pbn(records))
    pbntools.write(frame, folder / f"again{suffix}")
    again = pbntools.read(folder / f"again{suffix}")
    assert said(again, records) == records
    assert again.drop(PLACE).equals(frame.drop(PLACE))


@pytest.mark.calibration
@settings(max_examples=150)
@given(seeds)
def test_damage_to_one_game_leaves_the_others_as_they_were(folder, seed):
    # A stray byte can change the encoding that the whole file is read in, so names are ASCII.
    records = [record | {"north": "Ash"} for record in random_records(seed, 5)]
    texts = [(game(record) + "{a remark}\n" * (seed % 2) + "\n").encode() for record in records]
    start = len(texts[0] + texts[1])
    content = damaged(b"".join(texts), random.Random(seed), start, start + len(texts[2]) - 2)
    found = said(read(folder, content), records)
    assert found[:2] + found[-2:] == records[:2] + records[-2:]


@pytest.mark.calibration
@settings(max_examples=150)
@given(seeds)
def test_damage_to_any_format_raises_only_our_own_error(folder, fixtures, seed):
    rng = random.Random(seed)
    kind = rng.choice(
        ["cases/*.pbn", "generators/deal*", "lin/*", "stored/*.parquet", "score-tables/*"]
    )
    content = rng.choice(sorted(fixtures.glob(kind))).read_bytes()
    content = damaged(zipped({"a": content}) if rng.random() < 0.2 else content, rng)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pbntools.PbnToolsWarning)
        try:
            frame = read(folder, content, score_tables=True)
        except pbntools.PbnToolsError as error:
            assert "\n" not in str(error)
            return
        pbntools.write(frame, folder / "again.pbn")
        assert pbntools.read(folder / "again.pbn")["deal"].equals(frame["deal"])
