import pickle
from pathlib import Path

import numpy as np
import pytest

import pbntools
from pbntools.bidding import file
from pbntools.bidding.bidder import Bidder
from pbntools.bridge.calls import CALLS
from pbntools.errors import SourceError


@pytest.fixture
def sample(fixtures):
    return fixtures / "models" / "version-1.npz"


def chance_of(call, model, auction, shape, hcp):
    bidder = Bidder.checked(aggression=0, system="natural", model=model)
    table, at = bidder.sit_down(np.array([0]), np.array([1]))
    for earlier in auction.split():
        table.call(np.array([CALLS.index(earlier)]))
    chances = bidder.chances(table, at, at, np.array([shape]), np.array([hcp]))
    return chances[0, CALLS.index(call)]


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
    assert chance_of(call, sample, auction, shape, hcp) == pytest.approx(chance, abs=2e-4)


def test_saving_what_was_loaded_keeps_every_array(sample, tmp_path):
    file.save(file.load(sample), tmp_path / "again")
    with np.load(sample) as old, np.load(tmp_path / "again") as new:
        assert set(old) == set(new)
        assert all(np.array_equal(old[name], new[name]) for name in old)


def test_the_shipped_model_is_small_and_has_no_pickle():
    shipped = Path(file.__file__).with_name(file.SHIPPED)
    assert shipped.stat().st_size < 2_000_000
    with np.load(shipped, allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} == {"U", "i", "f"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2.*Upgrade pbntools"),
        ({"format": "something else"}, "not a bidding model"),
        ({"version": "one"}, "damaged"),
        ({"weights_0": np.zeros((3, 3), "f2")}, "damaged"),
        ({"biases_1": np.full(38, np.nan, "f2")}, "damaged"),
        ({"biases_1": np.full(38, 1e38)}, "damaged"),
        ({"biases_0": None}, "damaged"),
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
            assert all(map(np.array_equal, model.network.weights, sound.network.weights))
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
