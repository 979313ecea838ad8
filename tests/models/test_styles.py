import numpy as np

from pbntools.bridge.calls import STRAINS
from pbntools.exact.hands import POINT_COUNTS, shape_index
from pbntools.models.styles import NATURAL, STYLES, OpeningBids, style_chances

# Shape, HCP, and the textbook opening in Standard American, Precision, Acol and Polish Club.
HANDS = [
    ("4333", 13, "C D NT C"),
    ("3442", 12, "D D NT C"),
    ("4423", 16, "NT C H NT"),
    ("4432", 18, "D C H C"),
    ("5422", 19, "S C S C"),
    ("2533", 12, "H H H H"),
    ("1354", 17, "D C D D"),
    ("3325", 15, "NT NT C NT"),
    ("4135", 12, "C D C C"),
] * 2


def test_textbook_openings_give_the_system_away():
    rows = [
        (pair, STRAINS.index(opening), shape_index(np.array([*shape], int)) * POINT_COUNTS + hcp)
        for shape, hcp, openings in HANDS
        for pair, opening in enumerate(openings.split())
    ]
    chances = style_chances(OpeningBids(*np.array(rows).T, np.zeros(len(rows), dtype=bool)), 5)
    standard, precision, acol, polish, _ = chances.argmax(axis=1)
    assert standard == NATURAL
    assert STYLES[precision][:2] == ("strong", 5)
    assert STYLES[acol] == ("natural", 4, ((12, 14), (12, 14)))
    assert STYLES[polish][:2] == ("polish", 5)
    assert chances[4].max() < 0.3  # The fifth pair never opened.
