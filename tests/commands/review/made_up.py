"""Boards made up for the tests of `review`, whose right answers any good player knows."""

import pbntools

# South is in 7NT with twelve top tricks and a heart finesse.
NORTH, SOUTH = "J43.AQ2.J43.5432", "AKQ2.43.AKQ2.AKQ"
BARE_KING_OFFSIDE = f"N:{NORTH} 8765.K.8765.9876 {SOUTH} T9.JT98765.T9.JT"
KING_ONSIDE = f"N:{NORTH} 8765.J.8765.9876 {SOUTH} T9.KT98765.T9.JT"
TO_SEVEN = "2C Pass 2D Pass 3NT Pass 7NT Pass Pass Pass"
TO_THE_FINESSE = "ST S3 S5 SA H3 H5"


def board(deal=KING_ONSIDE, auction=TO_SEVEN, play="", **tags):
    """Return one board as PBN. South deals, and West is on lead."""
    tags = {"Board": 1, "Vulnerable": "None", "Scoring": "IMP", "South": "Ann Lee"} | tags
    text = "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value is not None)
    text += f'[Dealer "S"]\n[Deal "{deal}"]\n'
    text += f'[Auction "S"]\n{auction}\n' if auction else ""
    if cards := play.split():
        first, second = cards[:4], [*cards[4:], "-", "-", "-", "-"][:4]
        # South leads to the second trick, and PBN's columns begin with West.
        later = " ".join([*second[1:], second[0]]) if cards[4:] else ""
        text += f'[Play "W"]\n{" ".join([*first, "-", "-", "-"][:4])}\n{later}\n*\n'
    return text.replace("\n\n", "\n") + "\n"


def read(folder, *boards, name="game.pbn"):
    (folder / name).write_text("".join(boards), encoding="utf-8")
    return pbntools.read(folder / name)
