"""Put twenty textbook problems of card play to `advise`. It takes a minute or two.

    python scripts/textbook_plays.py [-n DEALS] [--seed S]

South deals and declares, at IMPs with nobody vulnerable. The right cards come from the textbook's
argument, which each problem gives. The exit status is 1 if fewer than 16 are found.
"""

import argparse
import sys
import warnings
from typing import NamedTuple

import pbntools

ENOUGH = 16
NOTRUMP, SPADE_GAME = "1NT P 3NT AP", "1S P 2S P 4S AP"
SPADE_SLAM = "2C P 2D P 2S P 3S P 6S AP"


class Problem(NamedTuple):
    kind: str
    argument: str
    hand: str
    dummy: str
    calls: str
    play: str
    right: str


# fmt: off
PROBLEMS = [
    Problem(
        "safety play", "An honour from the hand with two picks up Jxxx on either side",
        "south AQT52.AK3.A4.KQ2", "K943.Q52.K63.A54", "2C P 2D P 2S P 3S P 4NT P 5H P 7S AP",
        "HJ H2 H4 HA", "SA SQ",
    ),
    Problem(
        "safety play", "One trump trick can be spared, so guard against QJxx with East",
        "south AKT94.AK3.A42.KQ", "653.Q52.K63.A542", SPADE_SLAM,
        "HJ H2 H4 HA SA S2 S3 S7 D2 D5 DK D7 S5 S8", "ST S9",
    ),
    Problem(
        "safety play", "Dummy has no other entry, so duck a diamond in case they are 4-1",
        "south AK4.A62.43.AQ732", "52.743.AKQ652.84", NOTRUMP,
        "SQ S2 S6 SA D3 D8", "D6 D5 D2",
    ),
    Problem(
        "hold-up", "Keep the ace until East is out of spades",
        "south A74.AK3.QJT4.K53", "85.Q62.K9852.A76", NOTRUMP,
        "SK S5 S2", "S7 S4",
    ),
    Problem(
        "hold-up", "With two aces to knock out, hold up even with two stoppers",
        "south AK4.A53.QJ4.QJ53", "85.K62.KT98.KT92", NOTRUMP,
        "S6 S5 SJ", "S4",
    ),
    Problem(
        "hold-up", "The Bath coup: West cannot go on without giving a trick",
        "south AJ4.AK3.QJT4.Q53", "853.Q62.A9852.AK", NOTRUMP,
        "SK S3 S2", "S4",
    ),
    Problem(
        "avoidance", "Take the two-way finesse into East, who has no spade to cash",
        "south A74.A53.AJT4.Q54", "85.K62.K952.AK63", NOTRUMP,
        "SK S5 S2 S4 SQ S8 S3 S7 SJ H2 S6 SA DA D3 D2 D6 DJ D7", "D9 D5",
    ),
    Problem(
        "avoidance", "Finesse with nine cards, so that East cannot lead through the spade king",
        "south KJ4.A53.AJT42.K5", "85.K62.K953.A763", NOTRUMP,
        "S6 S5 ST SJ D2 D6 DK D7 D3 D8", "DJ DT",
    ),
    Problem(
        "avoidance", "Knock out the entry that West may have before finessing into East",
        "south AQ4.AK3.QJT4.J53", "85.762.A952.KQT4", NOTRUMP,
        "S6 S5 SJ SQ", "CJ C5 C3",
    ),
    Problem(
        "marked finesse", "The finesse has won once, and the tenth trick needs it again",
        "south AKQJ5.743.652.A4", "T94.AQJ.9743.K52", SPADE_GAME,
        "CQ C2 C3 CA SA S2 S4 S3 SK S6 S9 S7 SQ S8 ST C6 H3 H2 HJ H5 CK C7 C4 C8 C5 C9 S5 CT H4 H6",
        "HQ",
    ),
    Problem(
        "marked finesse", "West has shown out, so East has the jack",
        "south AK3.KQ4.AQT4.K53", "Q42.A53.K52.A762", "2NT P 6NT AP",
        "SJ S2 S5 SA DA D3 D2 D6 D4 S7 DK D7 D5 D8", "DT",
    ),
    Problem(
        "marked finesse", "The first finesse lost to the king, so the second is the favourite",
        "south AK3.KQ4.AJT4.KQ3", "Q42.A53.652.AJ62", "2C P 2D P 2NT P 6NT AP",
        "SJ SQ S5 S3 D2 D3 DJ DK ST S2 S6 SA H4 H2 HA H6 D5 D7", "DT",
    ),
    Problem(
        "endplay", "The side suits are stripped, so West must return a diamond or give a ruff",
        "south AQJT5.A4.AQ9.AK3", "K9843.K5.642.Q64", SPADE_SLAM,
        "HQ H5 H2 HA SA S2 S3 S6 SQ S7 S4 C2 H4 H3 HK H6 C4 C5 CA C7 CK C8 C6 C9 C3 CT CQ CJ D2 D5",
        "D9",
    ),
    Problem(
        "endplay", "Exit with the loser, and the defenders must find the diamond queen",
        "south AQJT5.A4.AJ3.AK3", "K9843.75.KT2.Q64", SPADE_SLAM,
        "HK H5 H2 HA SA S2 S3 S6 SQ S7 S4 C2 CA C5 C4 C7 CK C8 C6 C9 C3 CT CQ CJ "
        "SK D4 S5 H3 S8 H6 SJ H8",
        "H4",
    ),
    Problem(
        "second hand low", "Leave declarer to guess between dummy's king and jack",
        "west 73.QJT4.A752.863", "K964.853.KJ6.Q72", SPADE_GAME,
        "HQ H3 H2 HA SA S3 S4 S2 SQ S7 S6 S5 D3", "D7 D5 D2",
    ),
    Problem(
        "second hand low", "The king would beat nothing but small cards",
        "east 972.K83.Q752.J84", "K5.764.AJ63.KT52", NOTRUMP,
        "S4 SK S2 S3 H4", "H8 H3",
    ),
    Problem(
        "unblock", "Play the king from Kx on partner's queen, or the suit is blocked",
        "east K4.9753.8642.753", "752.KJ4.AQ5.JT82", NOTRUMP,
        "SQ S2", "SK",
    ),
    Problem(
        "unblock", "Keep the three, or dummy's fifth diamond is cut off",
        "south A74.AK6.9873.AJ3", "852.743.AKQ52.84", NOTRUMP,
        "SK S2 S3 S4 SQ S5 S6 S7 SJ S8 H2 SA D7 D4 DA D6 DK DT", "D9 D8",
    ),
    Problem(
        "cover", "Cover a lone honour, to promote partner's ten",
        "east 972.J983.K53.J84", "K53.A76.Q64.QT53", NOTRUMP,
        "S4 SK S2 S6 DQ", "DK",
    ),
    Problem(
        "third hand", "Keep the king over dummy's queen",
        "east KJ5.983.8642.J53", "Q73.KJ4.AQ5.T982", NOTRUMP,
        "S4 S3", "SJ",
    ),
]
# fmt: on


def advised(problem: Problem, **options: int | None) -> str:
    hands = [problem.hand, f"north {problem.dummy}"]
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        ranked = pbntools.advise(
            hand=hands, dealer="S", calls=problem.calls, play=problem.play, **options
        )
    return ranked["card"][0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("-n", type=int, help="deals for each problem")
    parser.add_argument("--seed", type=int, default=1)
    options, found = vars(parser.parse_args()), 0
    for problem in PROBLEMS:
        card = advised(problem, **options)
        found += (is_right := card in problem.right.split())
        mark = "ok" if is_right else "WRONG"
        print(f"{mark:6}{card}  {problem.kind}: {problem.argument}", flush=True)
    print(f"{found} of {len(PROBLEMS)} are right")
    return int(found < ENOUGH)


if __name__ == "__main__":
    sys.exit(main())
