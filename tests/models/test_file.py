import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.bridge.calls import CALLS, encode
from pbntools.bridge.cards import CARDS, holding
from pbntools.core.errors import SourceError
from pbntools.models import file
from pbntools.models.bidder import Bidder
from pbntools.models.leads import lead_chances
from pbntools.models.play.reader import CardReader


@pytest.fixture
def sample(fixtures):
    return fixtures / "models" / "version-1.npz"


def hand(text):
    return np.array([[holding(ranks) for ranks in text.split(".")]], dtype=np.uint16)


def after(auction, model):
    bidder = Bidder.checked(aggression=0, system="natural", model=model)
    table, at = bidder.initial_states(np.array([0]), np.array([1]))
    for earlier in auction.split():
        table.call(np.array([CALLS.index(earlier)]))
    return bidder, table, at


# What the stored model gave on the day that it was stored. These must never change.
@pytest.mark.parametrize(
    ("auction", "shape", "hcp", "call", "chance"),
    [
        ("", (5, 3, 3, 2), 13, "1S", 0.9176),
        ("Pass", (3, 3, 4, 3), 16, "1NT", 0.9356),
        ("1H Pass", (3, 3, 4, 3), 8, "2H", 0.1130),
        ("1C", (4, 4, 4, 1), 13, "X", 0.5263),
        ("Pass 1D X 1S 2H X Pass", (3, 2, 5, 3), 12, "2S", 0.0287),
        ("1NT Pass 2C Pass 2H Pass", (2, 4, 4, 3), 11, "4H", 0.1301),
    ],
)
def test_a_version_1_file_still_means_what_it_did(sample, auction, shape, hcp, call, chance):
    bidder, table, at = after(auction, sample)
    chances = bidder.by_shape_and_points(table, at, at, np.array([shape]), np.array([hcp]))
    assert chances[0, CALLS.index(call)] == pytest.approx(chance, abs=2e-4)


def test_a_version_1_file_is_blind_to_honours(sample):
    bidder, table, at = after("", sample)
    good, poor = (
        bidder.models_chances(table, at, at, hand(h))
        for h in ("KQJ932.84.752.93", "976432.KQ.J52.93")
    )
    assert (good == poor).all()


@pytest.mark.parametrize(
    ("auction", "cards", "call", "chance"),
    [
        ("", "KQJ932.84.752.93", "2S", 0.22658),
        ("", "976432.KQ.Q52.93", "2S", 0.20602),
        ("1H", "A84.KJ5.AQ72.Q93", "1NT", 0.61130),
        ("1S Pass 3S Pass 4NT Pass", "KQ72.A5.9843.J72", "Pass", 0.54596),
    ],
)
def test_a_version_2_file_still_bids_as_it_did(fixtures, auction, cards, call, chance):
    bidder, table, at = after(auction, fixtures / "models" / "version-2.npz")
    chances = bidder.models_chances(table, at, at, hand(cards))
    assert chances[0, CALLS.index(call)] == pytest.approx(chance, abs=2e-5)


def test_a_version_2_file_still_leads_as_it_did(fixtures):
    leads = file.load(fixtures / "models" / "version-2.npz").leads
    calls = encode(pl.Series(["1C 1H X 2H 2S Pass 4S X Pass Pass Pass"]))[0]
    chances = [
        lead_chances(leads, hand("Q84.KJ752.A2.T93"), calls, CARDS[card])[0]
        for card in ("H2", "DA", "CT")
    ]
    assert chances == pytest.approx([0.19538, 0.08487, 0.11282], abs=2e-5)


def test_a_version_3_file_still_plays_as_it_did(fixtures):
    hands = "QT72.K93.KJ4.J83", "84.8764.Q96.9654", "AKJ96.AJT.A83.72", "53.Q52.T752.AKQT"
    play = "CA C3 C4 C2 CK C8 C5 C7 CQ CJ C6 S6 SA S3 S2 S4 SK S5 S7 S8 SJ D2 SQ H4"
    seen = pbntools.position(
        hand=f"north {hands[0]}", dealer="S", calls="1S P 3S P 4S AP", play=play
    )
    reader = CardReader(file.load(fixtures / "models" / "version-3.npz").play, "reverse")
    deal = np.stack([hand(each) for each in hands], axis=1)
    chances = [reader.chances(seen, turn, deal)[0] for turn in (0, 1, 2, 11, 12, 21, 23)]
    expected = [0.00449, 0.91921, 0.648, 0.47626, 0.01055, 0.41678, 0.40888]
    assert chances == pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize("lost", ["play_suit_", "play_card_", "play_card_biases_1"])
def test_part_of_a_network_of_play_is_refused(fixtures, lost, tmp_path):
    with np.load(fixtures / "models" / "version-3.npz") as arrays:
        kept = {name: array for name, array in arrays.items() if not name.startswith(lost)}
    np.savez(tmp_path / "model.npz", **kept)
    with pytest.raises(SourceError, match="damaged"):
        file.load(tmp_path / "model.npz")


@pytest.mark.parametrize("version", [1, 2, 3])
def test_saving_what_was_loaded_keeps_every_array(fixtures, version, tmp_path):
    sample = fixtures / "models" / f"version-{version}.npz"
    file.save(file.load(sample), tmp_path / "again")
    with np.load(sample) as old, np.load(tmp_path / "again") as new:
        assert set(old) == set(new)
        assert all(np.array_equal(old[name], new[name]) for name in set(old) - {"version"})


def test_the_shipped_model_is_small_and_has_no_pickle():
    shipped = Path(file.__file__).with_name(file.SHIPPED)
    package = [path for path in shipped.parents[1].rglob("*.*") if path.suffix != ".pyc"]
    assert sum(path.stat().st_size for path in package) < 8_000_000
    with np.load(shipped, allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} == {"U", "i", "f"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "version 4.*Upgrade pbntools"),
        ({"format": "something else"}, "not a bidding model"),
        ({"version": "one"}, "damaged"),
        ({"weights_0": np.zeros((3, 3), "f2")}, "damaged"),
        ({"biases_1": np.full(38, np.nan, "f2")}, "damaged"),
        ({"biases_1": np.full(38, 1e38)}, "damaged"),
        ({"biases_0": None}, "damaged"),
        ({"lead_biases_0": np.zeros(13, "f2")}, "damaged"),
        ({"lengths": np.array([5])}, "damaged"),
        ({"calls": np.array([{"pickled": True}])}, "damaged"),
    ],
)
def test_wrong_arrays_are_refused(sample, tmp_path, change, message):
    with np.load(sample) as arrays:
        changed = {name: array for name, array in {**arrays, **change}.items() if array is not None}
    np.savez(tmp_path / "model.npz", **changed)
    with pytest.raises(SourceError, match=message):
        pbntools.simulate(1, auction="1NT-3NT", model=tmp_path / "model.npz")


def test_damage_is_noticed_or_harmless(sample, tmp_path):
    whole, rng, path = sample.read_bytes(), np.random.default_rng(1), tmp_path / "model.npz"
    sound, refused = file.load(sample), 0
    for place in [*rng.integers(len(whole), size=40), *range(len(whole) - 700, len(whole), 5)]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            model = file.load(path)
        except SourceError:
            refused += 1
        else:
            assert all(map(np.array_equal, model.calls.weights, sound.calls.weights))
    assert refused > 60


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda whole: whole[: len(whole) // 2], "is damaged"),
        (lambda whole: b"", "not a bidding model"),
        (lambda whole: pickle.dumps([1]), "not a bidding model"),
        (None, "Cannot read the model"),
    ],
)
def test_the_command_says_so_in_a_line(cli, sample, tmp_path, content, message):
    path = tmp_path / "model.npz"
    if content:
        path.write_bytes(content(sample.read_bytes()))
    done = cli("simulate", "-n", 1, "-a", "1NT", "--model", path, "-o", tmp_path / "out.pbn")
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert message in done.err
