"""A parsed condition, and its value. Filtering, exact odds and dealing all evaluate it here.

A condition is arithmetic on *facts* about a deal, such as North's HCP. Whoever evaluates it says
what each fact is, as arrays that broadcast together, or that it is unknown.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import Holdings, deal_keys
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.scoring import IMP_STEPS, imps
from pbntools.bridge.seats import LHO, PARTNER, RHO
from pbntools.query.measures import Table

# The column that each role is found from, and the steps clockwise from that seat.
ROLES = {
    "opener": ("opener", 0),
    "lho": ("opener", LHO),
    "responder": ("opener", PARTNER),
    "rho": ("opener", RHO),
    "declarer": ("declarer", 0),
    "leader": ("declarer", LHO),
    "dummy": ("declarer", PARTNER),
    "third": ("declarer", RHO),
}
# In a condition about a card, these are so many steps clockwise from the hand that played it.
HAND = "hand"
CARD_PLAYERS = {HAND: 0, "partner": PARTNER}


def smallest_type(most: int) -> np.dtype[Any]:
    """Return the narrowest integer type that holds plus and minus this. Narrow is quick."""
    return np.min_scalar_type(-most - 1)


@dataclass(frozen=True)
class Count:
    """A player's total on some scale, over some suits."""

    player: str  # A seat's name, or a role.
    suits: tuple[int, ...]
    scale: str  # Equal names mean equal tables.
    table: Table = field(compare=False, repr=False)

    @cached_property
    def most(self) -> int:
        return int(np.abs(self.table).max()) * len(self.suits)

    @cached_property
    def _narrow(self) -> NDArray[Any]:
        return self.table.astype(smallest_type(self.most))

    def of(self, holding: Callable[[int], Holdings]) -> NDArray[Any]:
        """Return the count, given a function that gives the player's holding in a suit."""
        first, *others = (self._narrow.take(holding(suit)) for suit in self.suits)
        return sum(others, first)


@dataclass(frozen=True)
class Tricks:
    """The tricks that a player would take as declarer, double dummy."""

    player: str
    strain: int  # An index into `DENOMINATIONS`.
    most = 13


@dataclass(frozen=True)
class Recorded:
    """What happened at the table: the `tricks`, or the code of `contract`, `declarer` or `lead`."""

    column: str
    most = len(CONTRACTS)


@dataclass(frozen=True)
class CardFact:
    """Something about one card of the play. `analysis/card_play/facts.py` works out each `name`."""

    name: str
    most: int
    player: str = HAND  # Whose holding it is, or which seat is asked about.


@dataclass(frozen=True)
class RandomNumber:
    """A random number that is fixed by the deal, so that a result can be repeated."""

    salt: int
    most = 2**62 - 1

    def of(self, deals: Holdings) -> NDArray[np.int64]:
        salt = np.frombuffer(self.salt.to_bytes(32, "little"), dtype="<u2").reshape(4, 4)
        return (deal_keys(deals ^ salt) >> np.uint64(2)).astype(np.int64)


@dataclass(frozen=True)
class Number:
    value: int

    @property
    def most(self) -> int:
        return abs(self.value)


@dataclass(frozen=True, eq=False, repr=False)
class Operation:
    """An operator of the language, `imps`, a `lookup` of the operands in `table`, or `maybe`."""

    operator: str
    operands: tuple["Term", ...]
    most: int  # No value is further from zero.
    table: NDArray[Any] | None = None


Fact = Count | Tricks | Recorded | CardFact | RandomNumber
Term = Fact | Number | Operation


class Value(NamedTuple):
    """An array of numbers, and a mask of those that are known. The others mean nothing."""

    numbers: NDArray[Any]
    known: NDArray[np.bool_] | None = None  # None when all are.

    def true(self) -> NDArray[np.bool_]:
        return _both(self.numbers.astype(bool, copy=False), self.known)

    def false(self) -> NDArray[np.bool_]:
        return _both(~self.numbers.astype(bool, copy=False), self.known)

    def where_known(self) -> NDArray[np.bool_]:
        return np.broadcast_to(True if self.known is None else self.known, self.numbers.shape)


UNKNOWN = Value(np.array(0, dtype=np.int8), np.array(False))


def operation(operator: str, *operands: Term, table: NDArray[Any] | None = None) -> Operation:
    """Return an operation on these terms, with a bound on the size of its value."""
    sizes = [operand.most for operand in operands]
    match operator:
        case "+" | "-":
            most = sum(sizes)
        case "*":
            most = sizes[0] * sizes[1]
        case "/":
            most = sizes[0]
        case "%":
            most = min(sizes)
        case "?":
            most = max(sizes[1:])
        case "imps":
            most = len(IMP_STEPS)
        case _:
            most = 1 if table is None else int(np.abs(table).max())
    return Operation(operator, operands, most, table)


class Condition:
    """A term with its parts in order, so that each is evaluated once and without recursion."""

    def __init__(self, term: Term, text: str = "") -> None:
        self._steps = list(_operands_first(term))  # Set first, so that pickle need not recurse.
        self.term, self.text = term, text
        self.facts = [step for step in self._steps if isinstance(step, Fact)]
        self._last_use = {operand: step for step in self._steps for operand in _operands(step)}

    def __str__(self) -> str:
        return self.text

    def __len__(self) -> int:
        return len(self._steps)

    @property
    def players(self) -> list[str]:
        """Return the seats and roles that the condition names."""
        return list(dict.fromkeys(f.player for f in self.facts if isinstance(f, Count | Tricks)))

    @property
    def is_question(self) -> bool:
        """Return whether the value is true or false, and not an amount."""
        if not isinstance(term := self.term, Operation):
            return False
        is_flag = term.table is not None and term.table.dtype == bool
        return is_flag or term.operator in (*_COMPARISONS, "and", "or", "not")

    @property
    def is_about_seats(self) -> bool:
        """Return whether the four hands are enough to tell the value."""
        return all(
            isinstance(f, RandomNumber) or (isinstance(f, Count) and f.player not in ROLES)
            for f in self.facts
        )

    @property
    def is_about_cards(self) -> bool:
        """Return whether the value may differ from one card of a record to the next."""
        has_card_fact = any(isinstance(fact, CardFact) for fact in self.facts)
        return has_card_fact or any(player in CARD_PLAYERS for player in self.players)

    @property
    def is_about_counts(self) -> bool:
        """Return whether the condition asks only for lengths, points and the like."""
        return all(isinstance(fact, Count) for fact in self.facts)

    def with_facts(self, instead: Callable[[Fact], Term]) -> Term:
        """Return the same arithmetic, with another term in place of each fact."""
        terms: dict[Term, Term] = {}
        for step in self._steps:
            if isinstance(step, Operation):
                terms[step] = replace(step, operands=tuple(terms[old] for old in step.operands))
            else:
                terms[step] = step if isinstance(step, Number) else instead(step)
        return terms[self.term]

    def evaluate(self, read: Callable[[Fact], Value]) -> Value:
        """Return the value, given each fact's. It is unknown only if an unknown fact matters."""
        values: dict[Term, Value] = {}
        for step in self._steps:
            if isinstance(step, Operation):
                values[step] = _apply(step, [values[operand] for operand in step.operands])
                for operand in set(step.operands):
                    if self._last_use[operand] is step:
                        del values[operand]
            elif isinstance(step, Number):
                values[step] = Value(np.array(step.value, dtype=smallest_type(step.most)))
            else:
                values[step] = read(step)
        return values[self.term]


def _operands(term: Term) -> tuple[Term, ...]:
    return term.operands if isinstance(term, Operation) else ()


def _operands_first(root: Term) -> Iterator[Term]:
    """Yield each distinct term once, after its operands."""
    done: set[Term] = set()
    waiting = [root]
    while waiting:
        term = waiting[-1]
        if needed := [operand for operand in _operands(term) if operand not in done]:
            waiting += reversed(needed)
        elif waiting.pop() not in done:
            done.add(term)
            yield term


_COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply}


def _both(mask: NDArray[np.bool_], other: NDArray[np.bool_] | None) -> NDArray[np.bool_]:
    return mask if other is None else mask & other


def _all(masks: Iterable[NDArray[np.bool_] | None]) -> NDArray[np.bool_] | None:
    known = None
    for mask in masks:
        known = known if mask is None else _both(mask, known)
    return known


def _apply(step: Operation, operands: list[Value]) -> Value:
    operator, numbers = step.operator, [operand.numbers for operand in operands]
    known = _all(operand.known for operand in operands)
    if operator in _COMPARISONS:
        return Value(_COMPARISONS[operator](*numbers), known)
    if operator == "maybe":  # True unless it is known to be false.
        return Value(~operands[0].false())
    if operator in ("and", "or", "not", "?"):
        return _apply_logic(operator, operands, all_known=known is None)
    if step.table is not None:
        indexes = [each.astype(np.intp) for each in numbers]
        if len(indexes) == 1:  # Unlike suit lengths, tricks can be out of range.
            known = _both((indexes[0] >= 0) & (indexes[0] < len(step.table)), known)
        places = np.ravel_multi_index(indexes, step.table.shape, mode="clip")
        return Value(step.table.take(places), known)

    wide = smallest_type(max(step.most, *(operand.most for operand in step.operands)))
    numbers = [each.astype(wide, copy=False) for each in numbers]
    if operator == "imps":
        return Value(imps(numbers[0]), known)
    if operator in _ARITHMETIC:
        return Value(_ARITHMETIC[operator](*numbers), known)

    # As in C, division rounds toward zero. Dividing by zero has no value.
    dividend, divisor = numbers
    if not divisor.all():
        known, divisor = _both(divisor != 0, known), np.where(divisor == 0, 1, divisor)
    remainder = np.fmod(dividend, divisor)
    return Value(remainder if operator == "%" else (dividend - remainder) // divisor, known)


def _apply_logic(operator: str, operands: list[Value], *, all_known: bool) -> Value:
    """Apply three-valued logic: `false and unknown` is false, and `true or unknown` is true."""
    if operator == "not":
        return Value(operands[0].false(), operands[0].known)
    if operator == "?":
        test, yes, no = operands
        numbers = np.where(test.numbers, yes.numbers, no.numbers)
        if all_known:
            return Value(numbers)
        return Value(numbers, _both(test.true(), yes.known) | _both(test.false(), no.known))
    left, right = operands
    if operator == "and":
        true = left.true() & right.true()
        return Value(true, None if all_known else true | left.false() | right.false())
    true = left.true() | right.true()
    return Value(true, None if all_known else true | left.false() & right.false())
