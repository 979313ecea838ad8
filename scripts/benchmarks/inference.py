"""This part times `locate` at every trick of experts' held-out boards, and one more card."""

import time
import warnings
from collections.abc import Iterator

import numpy as np
from held_out import ARCHIVES, PlayedBoard, located, read_boards, sample

import pbntools
from benchmarks.harness import Figure, Setup
from pbntools.bridge.cards import CARDS
from pbntools.dealing.belief import ENOUGH
from pbntools.dealing.by_position import PositionRequest

BOARDS = 120  # `locate` is asked about each at one trick, and so ten times at each trick.
VIEWS = ("declarer", "leader", "third hand")
LAST = 48  # Nobody has a choice after so many cards.


def run(setup: Setup) -> Iterator[Figure]:
    played = read_boards([setup.archive(name) for name in ARCHIVES])
    boards = sample(played, setup.size(BOARDS), seed=2, cards=LAST)
    questions = [
        (board, VIEWS[number // 12 % 3], 4 * (number % 12 + 1))
        for number, board in enumerate(boards)
    ]
    located(*questions[0])
    seconds, margins = np.array(
        [located(*question).select("seconds", "margin").row(0) for question in questions]
    ).T
    without = sum(located(*question, infer=False)["seconds"][0] for question in questions)
    yield Figure(
        f"`locate`, reading the play at tricks 1 to 12, {len(boards)} boards",
        f"median {np.median(seconds):.2f} s, slowest {seconds.max():.2f} s, "
        f"{seconds.sum() / without:.1f} times as long as without; every interval within 1 point "
        f"on {(margins <= 0.0105).mean():.0%} of them, and the widest {100 * margins.max():.1f}",
        "2 s, within 2 points",
        seconds.max() <= 2 and margins.max() <= 0.0205,
    )

    as_dummy = [located(board, "dummy", after)["seconds"][0] for board, _, after in questions[:12]]
    yield Figure(
        f"The same from dummy's seat, where three hands are unseen, {len(as_dummy)} boards",
        f"median {np.median(as_dummy):.1f} s, slowest {max(as_dummy):.1f} s",
        "2 s",
        max(as_dummy) <= 2,
    )

    followed = [_card_by_card(board, VIEWS[n % 3]) for n, board in enumerate(boards[::4])]
    steps, effective = np.vstack(followed).T
    yield Figure(
        f"One more card in a belief, mended to {ENOUGH:,} effective deals, {len(steps):,} cards",
        f"median {np.median(steps):.3f} s, slowest {steps.max():.2f} s; on average "
        f"{steps.mean() / seconds.mean():.0%} of `locate`'s time; at least "
        f"{effective.min():,.0f} effective deals",
        "0.3 s",
        steps.max() <= 0.3 and effective.min() >= ENOUGH,
    )


def _card_by_card(board: PlayedBoard, view: str) -> list[tuple[float, float]]:
    """Follow a board from the lead on. Return each card's seconds, and the effective deals."""
    position, rng = pbntools.position(**board.position(view, 1)), np.random.default_rng(1)
    with warnings.catch_warnings(action="ignore", category=pbntools.PbnToolsWarning):
        proposal = PositionRequest.checked(position, None, {"system": "any"}).proposal()
    belief, steps = proposal.belief(proposal.propose(ENOUGH, rng)[0]).mended(rng), []
    for card in board.play[1:LAST]:
        start = time.perf_counter()
        belief = belief.after(CARDS[card]).mended(rng)
        steps.append((time.perf_counter() - start, belief.effective))
    return steps
