"""Say in the fewest words what to do after a trick, which can have gone in dozens of ways."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from pbntools.exact.suit_play.lines import (
    FROM_THE_TOP,
    Branches,
    LineOfPlay,
    Sign,
    TrickResult,
    size_of,
)

_Goal = TypeVar("_Goal", bound=Hashable)
_Cases = frozenset[int]  # Indexes into the list of continuations.


class Continuation(NamedTuple, Generic[_Goal]):
    """One way in which a trick can go, and what declarer must still achieve after it."""

    trick: TrickResult
    goal: _Goal
    has_guess: bool


def choose_branches(
    cases: Sequence[Continuation[_Goal]],
    lines: Callable[[_Goal], list[LineOfPlay]],
    serves: Callable[[LineOfPlay, _Goal], bool],
) -> tuple[Branches, LineOfPlay | None]:
    """Return the branches, and the line for all other cases (None to cash the top cards)."""
    candidates = dict.fromkeys(line for case in cases for line in lines(case.goal))
    served = {
        line: frozenset(place for place, case in enumerate(cases) if serves(line, case.goal))
        for line in candidates
    }
    easy = frozenset(p for p in served.get(FROM_THE_TOP, ()) if not cases[p].has_guess)
    tricks = [case.trick for case in cases]
    # The first case is the plainest, in which both defenders play low.
    defaults = [(None, easy), *((line, those) for line, those in served.items() if 0 in those)]
    choices = [(tuple(_branches(tricks, served, those)), line) for line, those in defaults]

    def awkwardness(choice: tuple[Branches, LineOfPlay | None]) -> float:
        """Return the length, plus a penalty if a branch that names cards takes the first case."""
        is_buried = any(sign.is_in(tricks[0]) and sign.is_lost is None for sign, _ in choice[0])
        return size_of(*choice) + (10 if is_buried else 0)

    return min(choices, key=awkwardness)


def _branches(
    tricks: Sequence[TrickResult], served: dict[LineOfPlay, _Cases], by_default: _Cases
) -> Iterator[tuple[Sign, LineOfPlay]]:
    """Cover the cases that the default line does not serve, by greedy set cover."""
    left = frozenset(range(len(tricks)))
    while wanting := left - by_default:
        offers = [
            (len(taken & wanting) / (sign.size + line.size), sign, line, taken)
            for line, those in served.items()
            if those & wanting
            for sign in _signs(
                [tricks[p] for p in those & wanting], [tricks[p] for p in left - those]
            )
            if (taken := frozenset(p for p in left if sign.is_in(tricks[p])))
        ]
        _, sign, line, taken = max(offers, key=lambda offer: offer[0])
        yield replace(sign, is_covered=all(tricks[p].is_covered for p in taken)), line
        left -= taken


def _signs(wanted: list[TrickResult], barred: list[TrickResult]) -> Iterator[Sign]:
    """Yield what is seen in some `wanted` tricks and in no `barred` one, simplest first."""

    def is_safe(sign: Sign) -> bool:
        return not any(map(sign.is_in, barred))

    yield from filter(is_safe, (Sign(is_lost=False), Sign(is_lost=True)))
    seconds = sorted({trick.second for trick in wanted})
    fourths = sorted({trick.fourth for trick in wanted})
    winners = sorted(
        {trick.fourth for trick in wanted if trick.fourth > trick.second and trick.is_lost}
    )
    if cards := tuple(card for card in seconds if is_safe(Sign(second=(card,)))):
        yield Sign(second=cards)
    if cards := tuple(card for card in winners if is_safe(Sign(fourth=(card,), is_lost=True))):
        yield Sign(fourth=cards, is_lost=True)
    if cards := tuple(card for card in fourths if is_safe(Sign(fourth=(card,)))):
        yield Sign(fourth=cards)
    if cards := tuple(c for c in sorted({*seconds, *fourths}) if is_safe(Sign(either=(c,)))):
        yield Sign(either=cards)
    for second in seconds:
        with_it = sorted({trick.fourth for trick in wanted if trick.second == second})
        yield Sign((second,), tuple(with_it))
