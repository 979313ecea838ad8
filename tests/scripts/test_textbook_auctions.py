import pytest
from textbook_auctions import COMMON, HARDEST

pytestmark = [
    pytest.mark.calibration,
    pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning"),
]


@pytest.mark.parametrize("sequence", HARDEST + COMMON, ids=lambda s: f"{s.system} {s.calls}")
def test_the_sequence_is_read_as_a_textbook_has_it(sequence):
    assert sequence.share(500) >= 0.95


def test_the_field_does_not_read_them_so():
    assert HARDEST[0]._replace(system="any").share(500) < 0.5
