import pytest

pytest.importorskip("endplay")


@pytest.mark.calibration
def test_most_are_right(script):
    done = script("textbook_plays", "-n", 100)
    assert (done.status, done.out.count("ok  ") >= 16) == (0, True), done.out
