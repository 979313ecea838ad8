import zipfile

from check_results import ARCHIVES

DEALS = [
    "N:32.AKQJ.AKQ.AKQJ AKQJT.432.432.32 654.765.JT98.654 987.T98.765.T987",
    "N:AKQJT.432.432.32 654.765.JT98.654 987.T98.765.T987 32.AKQJ.AKQ.AKQJ",
]
# Nobody is vulnerable, so 3NT scores 400 or -50, and the swing of 450 is worth 10 IMPs.
TABLES = [
    (DEALS[0], 9, "NS 400", "NS 10"),
    (DEALS[0], 8, "NS -50", "NS 10"),  # The IMPs are given to the wrong side.
    (DEALS[1], 9, "NS 600", "EW 3"),  # The score is wrong, and the other table is missing.
]


def test_each_stated_figure_is_accounted_for(script, tmp_path):
    match = "".join(
        f'[Event "Match"]\n[Vulnerable "None"]\n[Deal "{deal}"]\n[Declarer "N"]\n[Contract "3NT"]\n'
        f'[Result "{tricks}"]\n[Score "{score}"]\n[ScoreIMP "{imps}"]\n\n'
        for deal, tricks, score, imps in TABLES
    )
    for name in ARCHIVES:
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("match.pbn", match if name == ARCHIVES[0] else f'[Deal "{DEALS[0]}"]')
    report = script("check_results", tmp_path).out
    for line in (
        "3 records have a result and a Score tag, and 1 differ",
        "by the sign alone: 0",
        "3 records have a score and North-South's or East-West's IMPs",
        " 1 the same",
        " 1 two tables, and the opposite sign",
        " 1 no other table of the board is in the file",
    ):
        assert line in report
