import pytest


@pytest.mark.calibration
def test_one_riffle_is_noticed_and_ten_give_the_textbook_odds(script, table_rows):
    one, ten = table_rows(script("shuffles", 1, 10, "--boards", 200).out)
    shares = [float(cell.removesuffix("%")) for cell in ten[1:4]]
    assert shares == pytest.approx([67.8, 35.5, 47.6], abs=2.5)
    assert ten[4] == "over 200"
    assert float(one[3].removesuffix("%")) > 55
    assert int(one[4]) <= 200
