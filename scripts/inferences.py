"""Twenty inferences that a good player draws from the play, and whether the model draws them.

    python scripts/inferences.py [--model MODEL] [-n DEALS]

The positions and their bounds were fixed before the model's answers were seen. Changing one to
suit a model would spoil the test.
"""

import argparse
import warnings
from pathlib import Path
from typing import NamedTuple

import pbntools


class Inference(NamedTuple):
    name: str
    hands: tuple[str, str]  # The player's own, and dummy. South deals and declares.
    calls: str
    play: str
    event: str
    least: float = 0.0
    most: float = 1.0
    signals: str = "any"

    def chance(self, **options) -> float:
        position = {"hand": self.hands, "dealer": "S", "calls": self.calls, "play": self.play}
        with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
            return pbntools.chance(self.event, **position, seed=1, **options)["probability"].item()

    def is_drawn(self, chance: float) -> bool:
        return self.least <= chance <= self.most


SPADES, NOTRUMP = "1S P 3S P 4S AP", "1NT P 3NT AP"
THREE_CLUBS = "CA C3 C4 C2 CK C8 C5 C7 CQ CJ C6 S6"
TWO_TRUMPS = "SA S3 S2 S4 SK S5 S7 S8"
FLAT = "south K84.AQ3.KJ52.A93", "north 762.K94.AQ63.K84"
KING_JACK = "south AKJ96.AJT.873.A2", "north QT72.K93.KJ4.J83"
ACE_KING = "west 84.AK73.J952.T63", "north KJ72.865.KQ4.K84"

# fmt: off
INFERENCES = [
    Inference(
        "A finesse that wins", ("south AKJ96.AJT.A83.72", "north QT72.K93.KJ4.J83"), SPADES,
        f"{THREE_CLUBS} {TWO_TRUMPS} D3 D2 DJ D5", "hascard(west, QD)", least=0.85,
    ),
    Inference(
        "Third hand's jack denies the ten", FLAT, NOTRUMP,
        "S5 S2 SJ SK", "hascard(west, TS)", least=0.85,
    ),
    Inference(
        "Third hand plays high", FLAT, NOTRUMP, "S5 S2 ST SK", "hascard(west, AS)", least=0.85,
    ),
    Inference(
        "A failure to cover", ("south AJ9.AQ3.K852.K93", "north Q62.K94.AQ63.842"), NOTRUMP,
        "H5 HK H2 H3 SQ S4", "hascard(east, KS)", most=0.3,
    ),
    Inference(
        "A failure to ruff", ("south AKQ62.A5.AK43.72", "north 8754.K93.Q52.J83"),
        "1S P 2S P 4S AP", "HQ H3 H2 HA SA S3 S4 S9 DA D6 D2 D7 DK D8 D5 D9 D3 DT DQ C4",
        "spades(east) == 1", least=0.8,
    ),
    Inference(
        "A failure to overruff", ("south AKT96.A5.A843.72", "north 8754.K93.5.AJ863"), SPADES,
        "HQ H3 H2 HA DA D2 D5 D6 D3 D7 S4 D9 HK H4 H5 H6 H9 H7 S6 HT D4 DJ S5 C4",
        "hascard(west, QS)", least=0.8,
    ),
    Inference(
        "A failure to return partner's suit", ("south A4.KQ3.QJT52.KJ9", "north 762.A94.A963.Q84"),
        NOTRUMP, "SK S2 S3 S4 SQ S6 S5 SA DQ D4 D3 DK H5", "spades(east) == 2", least=0.8,
    ),
    Inference(
        "A discard from length", FLAT, NOTRUMP,
        "S5 S2 SQ SK DK D4 D3 D7 D2 D8 DA C2", "clubs(east) >= 4", least=0.8,
    ),
    Inference(
        "Restricted choice: an honour falls", ("south AT876.AK4.A83.Q7", "north K932.Q53.KJ4.J83"),
        SPADES, "HJ H3 H6 HA SA S4 S2 SJ S6 S5", "hascard(west, QS)", least=0.58, most=0.8,
    ),
    Inference(
        "Restricted choice: the second finesse",
        ("south AJT96.AK4.A83.Q7", "north 8754.Q53.KJ4.K83"), SPADES,
        "HJ HQ H6 H4 S4 S2 SJ SK HT H3 H7 HA D3 D2 DK D5 S5 S3",
        "hascard(east, QS)", least=0.55, most=0.85,
    ),
    Inference(
        "A queen that falls is bare", ("south AKT96.AJT.A83.72", "north J872.K93.KJ4.J83"), SPADES,
        f"{THREE_CLUBS} SA SQ S2 S3", "spades(west) == 1", least=0.85,
    ),
    Inference(
        "Fourth hand wins cheaply", KING_JACK, SPADES,
        f"H5 H3 HQ HA {TWO_TRUMPS} D3 D2 DJ DA", "hascard(west, QD)", least=0.85,
    ),
    Inference(
        "A king that holds", KING_JACK, SPADES,
        f"H5 H3 HQ HA {TWO_TRUMPS} D3 D2 DK D5", "hascard(west, AD)", least=0.75,
    ),
    Inference(
        "A switch to the top of a sequence", ("south AKJ96.AK4.873.72", "north QT72.953.KJ4.K83"),
        SPADES, "CQ CK CA C2 HQ", "hascard(east, JH)", least=0.75,
    ),
    Inference(
        "A ten of trumps that falls is bare", ("south AKJ96.AJT.A83.72", "north Q742.K93.KJ4.J83"),
        SPADES, f"{THREE_CLUBS} SA ST S2 S3", "spades(west) == 1", least=0.6,
    ),
    Inference(
        "Dummy's queen goes up, so declarer lacks the ten",
        ("west J9653.J72.T84.Q7", "north Q4.K94.AQ63.9842"), NOTRUMP,
        "S5 SQ", "hascard(south, TS)", most=0.2,
    ),
    Inference(
        "Declarer wins as cheaply as he can", ("west K9653.J72.T84.Q7", "north 742.K94.AQ63.K84"),
        NOTRUMP, "S5 S2 SJ SA", "hascard(east, QS)", least=0.8,
    ),
    Inference(
        "Partner's queen under the ace", ACE_KING, SPADES,
        "HA H5 HQ H4", "hascard(east, JH) or hearts(east) == 1", least=0.8,
    ),
    Inference(
        "Partner encourages", ACE_KING, SPADES,
        "HA H5 H9 H4", "hascard(east, QH) or hearts(east) <= 2", least=0.75, signals="standard",
    ),
    Inference(
        "High-low shows an even number", ("south A84.AQ3.K52.A963", "north 762.K94.QJT63.84"),
        "1NT P 2NT P 3NT AP", "HJ H4 H2 HA DK D8 D3 D7 D2 D4", "diamonds(west) % 2 == 0",
        least=0.7, signals="standard",
    ),
]
# fmt: on


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", type=Path)
    parser.add_argument("-n", type=int, default=10_000, help="The deals for each chance.")
    options = vars(parser.parse_args())
    print(f"{'':58}{'wanted':>9}{'without':>9}{'with':>6}")
    drawn_without = drawn = 0
    for each in INFERENCES:
        without = each.chance(infer=False, **options)
        chance = each.chance(signals=each.signals, **options)
        drawn_without, drawn = drawn_without + each.is_drawn(without), drawn + each.is_drawn(chance)
        verdict, wanted = "ok" if each.is_drawn(chance) else "MISSED", f"{each.least:.0%}"
        print(f"{verdict:8}{each.name:50}{wanted:>4}-{each.most:<4.0%}{without:9.0%}{chance:6.0%}")
    print(f"{drawn} of {len(INFERENCES)} are drawn, and {drawn_without} without the model of play.")


if __name__ == "__main__":
    main()
