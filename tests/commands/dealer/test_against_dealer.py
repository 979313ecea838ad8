"""Every statement and action beside Debian's `dealer`: the same layout, and the same statistics."""

import re
import shutil
import subprocess

import numpy as np
import pytest
import scipy

DEALER = shutil.which("dealer") or shutil.which("dealer", path="/usr/games")
pytestmark = pytest.mark.skipif(not DEALER, reason="dealer is not installed")

# With three hands given, both programs must deal the same cards, and so print the same letters.
FIXED = "predeal north SAKQJT98765, H32, D2 east S432, HAKQJT9, DAKQJ south H87654, DT9876, C432"


@pytest.fixture
def both(cli):
    def run(script, *flags):
        done = subprocess.run(
            [DEALER, "-s", "1", *flags], input=script.encode(), capture_output=True
        )
        ours = cli("dealer", "-", "-s", 1, *flags, stdin=script.encode())
        assert not done.returncode and not ours.status, (done.stderr, ours.err)
        return [re.sub(r"needed +[\d.]+", "", text) for text in (ours.out, done.stdout.decode())]

    return run


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "action",
        "action printall",
        "action printew,",
        "action printpbn",
        "dealer west action printpbn",
        "vulnerable EW action printpbn",
        "vulnerable all dealer south vulnerable none action printpbn",
        "action printcompact",
        "action printcompact(hcp(north) - 20), printew",
        "action printoneline",
        "action printoneline (losers(east) * 2)",
        'action printes("a\\n%d {} # é", hcp(east), \\n, "two\nlines"), printoneline',
        "action print(west, north), print(south)",
        'action average hcp(north), average "x" 1000000 * hcp(east), average "" -1',
        'action frequency(hcp(north), 9, 11), frequency "low" (hcp(south) - 3, -2, 0), average 1',
        'action frequency "high" (hcp(east), 0, 1), print(north), average "z" 3 / 2',
        'action frequency "two" (hcp(north), 9, 11, spades(east), -1, 1)',
        "action printall action printcompact",
        "produce 2 action printoneline",
        "generate 3 action printoneline",
        "pointcount 6 4 2 1 action printoneline(hcp(east))",
        "pointcount action printoneline(hcp(east))",
        "altcount 5 9 8 7 action printes(pt3(east), pt5(east))",
        "altcount 0 1 altcount 1 5 action printes(hcp(east), controls(east))",
        "altcount 11 3 action printes(c13(east))",
        "0 condition 1 action printoneline",
        "x = 2 Action = x + 1 opener = Action * x opener action printes(opener)",
        "action printes(shape(east, 4333, 3640), shape(east, 4333 any 6430))",
        "action printes(shape(east, 5xxx3xxx), shape(east, xxxx - any 0xxx))",
        "/*@chat\n♠ café\n@chat*/\r\n# alias: x\r\n// so\r\naction printoneline\r\n",
    ],
)
def test_the_same_letters(both, rest):
    ours, theirs = both(f"produce 18 {FIXED}\n{rest}")
    assert ours == theirs


@pytest.mark.parametrize(
    "flags", ["-v", "-q", "-u", "-p 4", "-g 2", "-p 30 -g 8", "-0", "-2 -p 2", "-3"]
)
def test_flags(both, flags):
    """Even numbers, since the program leaves out its closing counts after an odd one of PBN."""
    ours, theirs = both(f"produce 6 {FIXED} action printpbn, printoneline", *flags.split())
    assert ours == theirs


def test_the_usual_numbers_of_deals(both):
    for script in (FIXED, f"generate 70 {FIXED} action average 1"):
        ours, theirs = both(script)
        assert ours == theirs


def counts(text):
    return [
        int(count) for count in re.findall(r"^(?:Low|High| *-?\d+)\t *(\d+)", text, re.MULTILINE)
    ]


def closing(text):
    return [int(re.search(rf"{word} (\d+)", text)[1]) for word in ("Generated", "Produced")]


@pytest.mark.calibration
@pytest.mark.parametrize(
    ("condition", "flag"),
    [
        ("hcp(south) >= 20", "-0"),
        ("predeal north SAK west HQ hcp(south) > 14 and shape(south, any 4333, any 4432)", "-0"),
        ("spades(east) >= 6 and hcp(west) < 7 or rnd(100) == 0", "-0"),
        ("hcp(east) > 17 and spades(south) > 3", "-3"),
        ("hcp(east) > 17", "-2"),
    ],
)
def test_statistics_and_closing_counts_agree(both, condition, flag):
    actions = 'action frequency(hcp(north), 8, 12), average "mean" spades(west)'
    ours, theirs = both(f"generate 600000 {condition} {actions}", flag)
    (generated, produced), (same, others) = closing(ours), closing(theirs)
    assert generated == same == 600_000
    spread = 1 if flag == "-0" else 2  # The deals of one shuffle go together.
    assert abs(produced - others) < 4 * spread * (produced + others) ** 0.5
    assert (
        scipy.stats.chi2_contingency(np.array([counts(ours), counts(theirs)]) / spread).pvalue
        > 0.001
    )
    one, other = (float(re.search("mean: (.*)", text)[1]) for text in (ours, theirs))
    assert abs(one - other) < 4 * spread * 1.4 * (2 / produced) ** 0.5


def test_the_shuffles_that_some_deals_took_agree(both):
    ours, theirs = both("produce 4000 hcp(south) >= 21 action")
    assert closing(ours)[0] == pytest.approx(closing(theirs)[0], rel=4 * (2 / 4000) ** 0.5)


@pytest.mark.parametrize(
    "script",
    [
        *("hcp(north) > 5 # strong", "  # indented", "# a comment", "1 // x # y", "1 /* # */"),
        *('action printes("# É;", \\n)', "HCP(north) > 5", "dealer North", "hcp(north) > 5;"),
        *(f"vulnerable {name}" for name in ("none", "None", "NS", "ns", "Ns", "all", "both")),
        *(f"hascard(north, {card})" for card in ("AS", "SA", "as", "10S", "TS", "♠A")),
        *(f"predeal north {cards}" for cards in ("SAK", "sak", "SA10", "S")),
        *(f"{name} = 3\n{name}" for name in ("Good", "_x", "SA", "points", "fit")),
        *(f"score(vul, {contract}, 9) > 0" for contract in ("x3N", "x3n", "x3NT")),
        *(f"shape(north, {shape})" for shape in ("5xxx", "5XXX", "ANY 4333", "xxxx - any 4333")),
        *("points(north) > 3", "fit(north) > 3", "1 + –1 == 0", "hcp(north) > -hcp(south)"),
        *("hcp(north) - hcp(south) > -1", "x = 1\nx - x == 0", "imps(-100) < 0", "0 > -(1)"),
    ],
)
def test_there_is_a_warning_just_where_dealer_refuses_the_script(cli, script):
    text = f"produce 1\n{script}\n".encode()
    theirs = subprocess.run([DEALER], input=text, capture_output=True)
    ours = cli("dealer", "-", stdin=text)
    assert ours.status == 0
    assert ("Line 2: the original dealer" in ours.err) == bool(theirs.stderr), theirs.stderr
