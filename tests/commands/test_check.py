import pytest

import pbntools
from tests.formats.samples import DEAL, zipped

HEAD = f'[Deal "{DEAL}"]\n[Auction "S"]\n1NT Pass 4S AP\n'  # North declares.


@pytest.mark.parametrize(
    ("play", "found"),
    [
        ('[Play "E"]\nD2 DA D4 D3\nST S4 S3 SA\n- - - C2\n*', []),
        (
            '[Play "E"]\nD2 DA D4 D5',
            [("bad-play", "North plays D5 to trick 1, but does not hold it.")],
        ),
        (
            '[Play "E"]\nD2 DA D4 D3\nD2 D5 D6 D8',
            [("bad-play", "East plays D2 to trick 2, but has already played it.")],
        ),
        (
            '[Play "E"]\nD2 DA D4 S2',
            [("revoke", "North plays S2 to trick 1, but could follow suit.")],
        ),
        ('[Play "E"]\nD2 DA D4 ^R S2', []),
        ('[Play "W"]\nD4 D3 D2 DA', [("wrong-leader", "W leads, but N declares.")]),
        (
            '[Play "E"]\nDK D5 D4 D3\n[Result "13"]',
            [("result-mismatch", "The Result is 13 tricks, but declarer won 0 of the 1 played.")],
        ),
    ],
)
def test_the_play_is_checked_in_files_frames_and_parquet(tmp_path, play, found):
    path, stored = tmp_path / "a.pbn", tmp_path / "a.parquet"
    path.write_text(HEAD + play)
    records = pbntools.read(path)
    assert records["problems"].to_list() == [[]]
    pbntools.write(records, stored)
    for source, line in ((path, 4), (records, 1), (stored, 1)):
        problems = pbntools.check(source)
        assert problems.select("kind", "message").rows() == found
        assert problems["line"].to_list() == [line] * len(found)


def test_the_command_lists_places_and_sums_up_by_kind(cli, tmp_path):
    path = tmp_path / "deals.zip"
    path.write_bytes(zipped({"a.pbn": f'{HEAD}\n[Board "2"]\n[Deal "\x1b[2J"]', "notes": "hello"}))
    finished = cli("check", path)
    assert finished.status == 1
    assert "deals.zip, a.pbn, line 6: error (bad-deal)" in finished.out
    assert "notes: warning (skipped)" in finished.out
    assert "1 error and 1 warning" in finished.out
    assert "\x1b" not in finished.out
    header = cli("check", path, "--format", "csv").out.splitlines()[0]
    assert header == "source,file,line,severity,kind,message"


def test_warnings_alone_exit_with_0(cli, fixtures):
    finished = cli("check", fixtures / "cases" / "shared-deal.pbn")
    assert (finished.status, "shared-deal" in finished.out) == (0, True)
