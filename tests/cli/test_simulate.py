import re

import pytest

import pbntools


@pytest.mark.parametrize("name", ["deals.pbn", "deals.zip", "deals.parquet"])
def test_the_file_holds_what_the_function_gives(cli, tmp_path, name):
    options = {"where": "hcp(north) > 17", "predeal": "south SAK", "vulnerable": "we", "seed": 3}
    flags = [word for key, value in options.items() for word in (f"--{key}", value)]
    done = cli("simulate", "-n", 40, *flags, "-o", tmp_path / name)
    assert (done.status, done.out) == (0, "") and "Wrote 40 deals" in done.err
    columns = ["board", "dealer", "vulnerable", "deal", "auction", "problems"]
    assert pbntools.read(tmp_path / name)[columns].equals(pbntools.simulate(40, **options)[columns])


def test_the_seed_that_it_tells_repeats_the_file(cli, tmp_path):
    seed = re.search(r"seed (\d+)", cli("simulate", "-n", 5, "-o", tmp_path / "a.pbn").err)[1]
    cli("simulate", "-n", 5, "--seed", seed, "-o", tmp_path / "b.pbn")
    assert (tmp_path / "a.pbn").read_bytes() == (tmp_path / "b.pbn").read_bytes()


def test_an_auction_with_its_setting_and_a_condition_on_roles(cli, tmp_path):
    file = tmp_path / "game.pbn"
    setting = ["--position", 2, "--vulnerable", "they", "--where", "hcp(opener) == 16"]
    done = cli("simulate", "-n", 20, "-a", "1NT-3NT", *setting, "--aggression", "never", "-o", file)
    assert "second seat, their side vulnerable" in done.err
    records = pbntools.read(file).filter(pbntools.where("hcp(south) == 16"))
    assert records.select("dealer", "vulnerable", "auction", "auction_origin").rows() == 20 * [
        ("E", "EW", "Pass 1NT Pass 3NT Pass Pass Pass", "model")
    ]


@pytest.mark.parametrize(("where", "status"), [("hcp(north) > 37", 1), ("hcp(nort) > 3", 2)])
def test_a_refusal_leaves_the_old_file(cli, tmp_path, where, status):
    file = tmp_path / "deals.pbn"
    file.write_text("old")
    done = cli("simulate", "-n", 5, "--where", where, "-o", file)
    assert done.status == status and done.err.startswith("Error: ")
    assert file.read_text() == "old" and list(tmp_path.iterdir()) == [file]
