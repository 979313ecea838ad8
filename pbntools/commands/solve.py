"""Double-dummy results for records, each deal solved once."""

from collections.abc import Iterator, Sequence
from typing import Any, Unpack

import numpy as np
import polars as pl

from pbntools.analysis.double_dummy.checkpoint import Solved, add_to_checkpoint, read_checkpoint
from pbntools.analysis.double_dummy.known_tricks import UNKNOWN, KnownTricks, par_of
from pbntools.board.typed import typed_contract
from pbntools.bridge.cards import deal_holdings
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import SEATS
from pbntools.core.errors import RefusalError
from pbntools.core.notes import check_stop, progress, remark, warn
from pbntools.core.output import PathLike, check_writable
from pbntools.core.records import Records, Stream, blocks, dd_cell, has_deal
from pbntools.core.schema import SCHEMA
from pbntools.core.spool import Spool
from pbntools.core.words import counted
from pbntools.options.spelling import command, option
from pbntools.options.table import Filters
from pbntools.query.selection import Selection
from pbntools.solver.connect import open_executor
from pbntools.solver.executor import Executor
from pbntools.solver.solver import Solver, before_the_lead

# A deal, and the cell of its table that is wanted: all of them if None.
Task = tuple[str, int | None]

_RESULTS = ("dd_tricks", "dd_table", "par")


def solve(
    records: Records,
    *,
    table: bool = False,
    contract: str | None = None,
    auction: str | None = None,
    fresh: bool = False,
    checkpoint: PathLike | None = None,
    cluster: str | None = None,
    **filters: Unpack[Filters],
) -> Stream:
    """Return the records, with declarer's double-dummy tricks in `dd_tricks`. It needs endplay.

    With `table`, also all 20 results in `dd_table` and North-South's score at `par`. Results that
    the records already hold are reused, unless `fresh`. `checkpoint` names a file that keeps
    results as they are found, so that a later call need not find them again. `auction` and the
    filters choose which records to keep. A `contract`, such as `"4S:S"`, is given to the deals that
    have none. `cluster` is the address of a Dask scheduler, whose workers then do the solving.

    >>> import pbntools
    >>> deals = pbntools.simulate(n=1, where="spades(north) == 13")
    >>> pbntools.solve(deals, table=True)["dd_table"][0][0]
    13
    """
    selection = Selection.checked(filters, auction)
    if contract is not None:
        records = _with_contract(records, *typed_contract(contract))
    if checkpoint:
        check_writable(checkpoint)
    with open_executor(cluster) as executor:
        job = _SolvingRun(executor.solver, table, fresh, checkpoint)
        job.solve(job.read(selection.whole().apply(records)), executor)
    return Stream(job.records)


class _SolvingRun:
    """It reads the records, solves what they lack, and gives them back with their results."""

    def __init__(
        self, solver: Solver, table: bool, fresh: bool, checkpoint: PathLike | None
    ) -> None:
        self.solver, self.table, self.fresh, self.checkpoint = solver, table, fresh, checkpoint
        self.known = KnownTricks()
        # To know the time left we must read to the end, and standard input cannot be read again.
        self._spool = Spool()
        self._corrected = 0

    def read(self, records: Records) -> list[Task]:
        """Read the records, and return what is left to solve."""
        wanted: dict[Task, None] = {}
        total = no_deal = no_contract = 0
        for block in blocks(records):
            check_stop()
            self._spool.add(block)
            total += block.height
            columns = block.select("deal", dd_cell().alias("cell"), "contract", "dd_table")
            for deal, cell, contract, stored in columns.iter_rows():
                if deal is None:
                    no_deal += 1
                    continue
                if self.table or cell is not None:
                    wanted[deal, None if self.table else cell] = None
                elif contract != "Pass":
                    no_contract += 1
                if stored is not None and not self.fresh:
                    self.known.read(deal, stored)
        _warn_of_gaps(total, no_deal, no_contract)

        lacking = {task: None for task in wanted if not self.known.has(*task)}
        for deal, cell, tricks in read_checkpoint(self.checkpoint) if self.checkpoint else ():
            check_stop()
            if (deal, None if self.table else cell) in lacking:
                self.known.learn(deal, cell, tricks)
        tasks = [task for task in lacking if not self.known.has(*task)]
        remark(
            f"To solve: {counted(len(tasks), 'table' if self.table else 'contract')}. "
            f"Known already: {len(wanted) - len(lacking):,} from the sources, "
            f"{len(lacking) - len(tasks):,} from an earlier run."
        )
        return tasks

    def solve(self, tasks: Sequence[Task], executor: Executor) -> None:
        def keep(results: list[Solved]) -> None:
            if self.checkpoint:
                add_to_checkpoint(self.checkpoint, results)

        size = executor.batch_size(tables=self.table)
        starts = range(0, len(tasks), size)
        progress("Solving", 0, len(tasks))
        solved = executor.map(_solve_batch, (tasks[start : start + size] for start in starts), keep)
        for start, results in zip(starts, solved, strict=True):
            for result in results:
                self.known.learn(*result)
            progress("Solving", min(start + size, len(tasks)), len(tasks))

    def records(self, _: Sequence[str]) -> Iterator[pl.DataFrame]:
        for block in self._spool.blocks():
            given = block.select("deal", dd_cell().alias("cell"), "dealer", "vulnerable", *_RESULTS)
            results = pl.DataFrame(
                [self._results(record) for record in given.iter_rows(named=True)],
                schema={name: SCHEMA[name] for name in _RESULTS},
                orient="row",
            )
            yield block.with_columns(results)
        if self._corrected:
            warn(f"A stored result was wrong in {self._corrected:,} of the records: replaced.")

    def _results(self, record: dict[str, Any]) -> tuple[int | None, object, int | None]:
        """Return a record's `dd_tricks`, `dd_table` and `par`."""
        check_stop()
        deal, cell, par = record["deal"], record["cell"], record["par"]
        if deal is None or (cell is None and not self.table):
            return record["dd_tricks"], record["dd_table"], par
        stored, known = record["dd_table"] or UNKNOWN, self.known.table(deal)
        table = [known[c] if self.table or c == cell else old for c, old in enumerate(stored)]
        wrong = any(old not in (None, new) for old, new in zip(stored, table, strict=True))
        if wrong:
            par = None
        if self.table:
            found = par_of(self.solver, table, record["dealer"], record["vulnerable"])
            wrong |= found is not None and par not in (None, found)
            par = par if found is None else found
        self._corrected += wrong
        return None if cell is None else table[cell], table, par


def _solve_batch(solver: Solver, tasks: Sequence[Task]) -> list[Solved]:
    """Solve tasks that are all contracts, or all tables."""
    deals = np.array([deal_holdings(deal) for deal, _ in tasks], dtype=np.uint16)
    if cells := [cell for _, cell in tasks if cell is not None]:
        found = solver.best_tricks(before_the_lead(deals, np.array(cells))).tolist()
        return list(zip((deal for deal, _ in tasks), cells, found, strict=True))
    return [
        (deal, cell, tricks)
        for (deal, _), table in zip(tasks, solver.tables(deals).tolist(), strict=True)
        for cell, tricks in enumerate(table)
    ]


def _with_contract(records: Records, contract: int, declarer: int) -> Stream:
    """Give a contract to the bare deals. One with a result or a lead had a contract of its own."""
    lacks = has_deal() & pl.all_horizontal(pl.col("contract", "tricks", "lead", "score").is_null())
    given = {"contract": CONTRACTS[contract], "declarer": SEATS[declarer]}
    filled = {
        name: pl.when(lacks).then(pl.lit(text)).otherwise(name) for name, text in given.items()
    }
    # Empty tags of these names would be written in place of the columns.
    others = pl.element().filter(~pl.element().struct["name"].is_in(["Contract", "Declarer"]))
    filled["tags"] = pl.when(lacks).then(pl.col("tags").list.eval(others)).otherwise("tags")

    def produce(_: Sequence[str]) -> Iterator[pl.DataFrame]:
        own = 0
        for block in blocks(records):
            own += block["contract"].count()
            yield block.with_columns(**filled)
        if own:
            warn(
                f"{option('contract')} was not given to {counted(own, 'record')} with a contract "
                "already."
            )

    return Stream(produce)


def _warn_of_gaps(total: int, no_deal: int, no_contract: int) -> None:
    if total and no_deal == total:
        raise RefusalError(f"No record has a whole deal to solve. {command('check')} says why.")
    if total and no_deal + no_contract == total:
        raise RefusalError(
            "No record has a deal, a contract and a declarer. "
            f"Add {option('contract', '4S:S')} to solve one contract, or {option('table')} for all."
        )
    if no_deal:
        warn(f"Left unsolved for want of a whole deal: {no_deal:,} of the records.")
    if no_contract:
        warn(
            f"Left unsolved for want of a contract or declarer: {no_contract:,} of the records. "
            f"{option('table')} needs neither."
        )
