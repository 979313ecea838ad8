import subprocess
import sys
import time

import polars as pl
import pytest

import pbntools
from pbntools.bridge.cards import deal_text
from pbntools.core.errors import OutputError, PbnToolsWarning, RefusalError
from pbntools.core.libraries import python_command
from pbntools.solver import dds

pytest.importorskip("endplay")

# Each player holds a whole suit: his side takes every trick in it, and none in notrump.
SUITS_APART = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
TRUE_TABLE = [13, 0, 13, 0, 0, 0, 13, 0, 13, 0] * 2
# North takes the tricks whoever leads, but in clubs East-West's trumps take them all.
ONE_SIDED = "N:AKQJ.AKQJ.AKQJT. T987.T987.98765. 65432.65432.432. ...AKQJT98765432"


def game(deal=SUITS_APART, contract="4S", declarer="N", **tags):
    tags = {"Deal": deal, "Contract": contract, "Declarer": declarer} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value) + "\n"


def stored(*rows):
    return '[OptimumResultTable "Declarer;Denomination;Result"]\n' + "\n".join(rows) + "\n\n"


@pytest.fixture
def read(tmp_path):
    def read(*games):
        (tmp_path / "in.pbn").write_text("".join(games))
        return pbntools.read(tmp_path / "in.pbn")

    return read


@pytest.fixture
def asked(monkeypatch):
    """Everything that reaches the solver."""
    tasks = []

    def watch(name):
        real = getattr(dds.DdsSolver, name)

        def solve(solver, batch):
            tasks.extend(deal_text(batch.hands if name == "best_tricks" else batch))
            return real(solver, batch)

        monkeypatch.setattr(dds.DdsSolver, name, solve)

    watch("best_tricks")
    watch("tables")
    return tasks


def test_each_contract_is_solved_once(read, asked):
    contracts = [("4S", "N"), ("7SXX", "N"), ("3NT", "N"), ("2H", "W"), ("2H", "S"), ("Pass", "")]
    solved = pbntools.solve(read(*(game(SUITS_APART, *contract) for contract in contracts)))
    assert solved["dd_tricks"].to_list() == [13, 13, 0, 13, 0, None]
    assert len(asked) == 4
    assert solved["dd_table"][0].to_list() == [13, *[None] * 19]


def test_the_table_and_par(read, asked):
    settings = [("None", 1510), ("NS", 2210), ("EW", 1510), ("", None)]
    games = (game(Dealer="E", Vulnerable=vulnerable) for vulnerable, _ in settings)
    solved = pbntools.solve(read(*games), table=True)
    assert solved["dd_table"].to_list() == [TRUE_TABLE] * 4
    assert solved["par"].to_list() == [par for _, par in settings]
    assert asked == [SUITS_APART]


def test_par_is_north_souths_score_and_needs_no_dealer_unless_that_matters(read):
    solved = pbntools.solve(read(game("E" + SUITS_APART[1:], Vulnerable="All")), table=True)
    assert solved["par"].item() == -2210


def test_the_lead_comes_from_declarers_left(read):
    # East must lead North's suits, but West can lead a club and run them.
    solved = pbntools.solve(read(game(ONE_SIDED, "3NT", "N"), game(ONE_SIDED, "3NT", "S")))
    assert solved["dd_tricks"].to_list() == [13, 0]


def test_stored_results_are_reused_even_from_another_table(read, asked):
    records = read(game(contract="3NT").rstrip() + "\n" + stored("N S 9", "N NT 5"), game())
    assert pbntools.solve(records)["dd_tricks"].to_list() == [5, 9]
    assert not asked
    with pytest.warns(PbnToolsWarning, match="wrong in 1 of"):
        assert pbntools.solve(records, fresh=True)["dd_tricks"].to_list() == [0, 13]


def test_stored_results_that_disagree_are_solved_again(read):
    records = read(*(game().rstrip() + "\n" + stored(f"N S {tricks}") for tricks in (9, 13, 9)))
    with pytest.warns(PbnToolsWarning, match="wrong in 2 of"):
        assert pbntools.solve(records)["dd_tricks"].to_list() == [13] * 3


def test_what_cannot_be_solved_is_kept_and_counted(read):
    with pytest.warns(PbnToolsWarning) as warnings:
        solved = pbntools.solve(read(game(), game(deal="", Board="2"), game(declarer="")))
    assert solved["dd_tricks"].to_list() == [13, None, None]
    assert [str(w.message).count(": 1 of the records") for w in warnings] == [1, 1]
    with pytest.raises(RefusalError, match="or table=True for all"):
        pbntools.solve(read(game(contract="", declarer="")))


def test_the_command_writes_tags_that_endplay_reads(cli, tmp_path, asked):
    from endplay.parsers import pbn

    text = game(Board="1", Dealer="N", Vulnerable="None").encode()
    assert cli("solve", "-", "--table", "-o", tmp_path / "a.pbn", stdin=text).status == 0
    info = pbn.loads((tmp_path / "a.pbn").read_text())[0].info
    assert info["OptimumScore"] == "NS 1510"
    assert ["W", "H", "13"] in info["OptimumResultTable"]["rows"]
    cli("solve", tmp_path / "a.pbn", "--table", "-o", tmp_path / "b.pbn")
    assert (tmp_path / "b.pbn").read_bytes() == (tmp_path / "a.pbn").read_bytes()
    assert len(asked) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.pbn", "b.pbn"]


def test_a_checkpoint_cut_at_any_byte_gives_no_wrong_result(read, tmp_path):
    records, path = read(game(), game(contract="4H", declarer="W")), tmp_path / "kept"
    pbntools.solve(records, checkpoint=path)
    whole = path.read_bytes()
    for size in (0, 9, *range(len(whole) - 7, len(whole) + 1)):
        path.write_bytes(whole[:size])
        for _ in range(2):
            assert pbntools.solve(records, checkpoint=path)["dd_tricks"].to_list() == [13, 13]


def test_a_checkpoint_among_the_sources_is_not_read_as_deals(read, tmp_path):
    pbntools.solve(read(game()), checkpoint=tmp_path / "out.pbn.checkpoint")
    assert pbntools.read(tmp_path).height == 1


def test_another_file_is_never_used_as_a_checkpoint(read, tmp_path):
    with pytest.raises(OutputError, match="not a checkpoint"):
        pbntools.solve(read(game()), checkpoint=tmp_path / "in.pbn")
    assert (tmp_path / "in.pbn").read_text() == game()


def test_a_run_that_is_killed_and_restarted_gives_the_same_file(cli, tmp_path, asked):
    deals = pbntools.simulate(n=30, seed=1, where="spades(north) >= 9")
    source = tmp_path / "in.pbn"
    pbntools.write(deals.with_columns(contract=pl.lit("4S"), declarer=pl.lit("N")), source)
    cli("solve", source, "-o", tmp_path / "alone.pbn")
    asked.clear()

    # The solver hangs after two batches of five, so that the kill lands midway.
    slowed = (
        "import time\nfrom pbntools.solver import dds, executor\n"
        "from pbntools.cli.main import main\n"
        "executor.Executor.batch_size = lambda *_, tables: 5\n"
        "real, pauses = dds.DdsSolver.best_tricks, iter([0, 0])\n"
        "dds.DdsSolver.best_tricks = lambda *batch: time.sleep(next(pauses, 60)) or real(*batch)\n"
        "main()"
    )
    output, checkpoint = tmp_path / "killed.pbn", tmp_path / "killed.pbn.checkpoint"
    with subprocess.Popen([sys.executable, "-c", slowed, "solve", source, "-o", output]) as process:
        while not checkpoint.exists() or checkpoint.read_text().count(";") < 10:
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert not output.exists()

    assert "10 from an earlier run" in cli("solve", source, "-o", output).err
    assert len(asked) == 20
    assert output.read_bytes() == (tmp_path / "alone.pbn").read_bytes()
    assert not checkpoint.exists()


def test_a_contract_is_given_only_to_deals_that_have_none(read, tmp_path):
    records = read(
        game(contract="", declarer=""),
        game(contract="2H", declarer="N"),
        game(contract="Pass", declarer=""),
    )
    with pytest.warns(PbnToolsWarning, match="not given to 2 records"):
        pbntools.write(pbntools.solve(records, contract="4h:e"), tmp_path / "out.pbn")
    solved = pbntools.read(tmp_path / "out.pbn").select("contract", "declarer", "dd_tricks")
    assert solved.rows() == [("4H", "E", 13), ("2H", "N", 0), ("Pass", None, None)]


def test_a_contract_takes_the_place_of_empty_tags(fixtures, tmp_path):
    records = pbntools.read(fixtures / "cases" / "empty-contract.pbn")
    pbntools.write(pbntools.solve(records, contract="3NT:N"), tmp_path / "out.pbn")
    assert pbntools.read(tmp_path / "out.pbn").select("contract", "declarer").row(0) == ("3NT", "N")


def test_without_endplay_it_says_how_to_get_it(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "endplay", None)
    done = cli("solve", "-", "-o", tmp_path / "out.pbn", stdin=game().encode())
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert f"To get it, run: {python_command()} -m " in done.err


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_it_agrees_with_tables_that_other_programs_stored(archives):
    records = pbntools.read(archives / "producers.zip")
    whole = pl.col("dd_table").list.drop_nulls().list.len() == 20
    sample = records.filter(whole, pl.col("par").is_not_null()).unique("file", keep="first")
    assert sample.height >= 6
    solved = pbntools.solve(sample, table=True, fresh=True)
    assert solved.select("dd_table", "par").equals(sample.select("dd_table", "par"))
