"""This part times the explorer's card table in Chromium, and its start with a large library."""

import random
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import pbntools
from benchmarks.harness import DATA, Figure, Setup

BOARDS, STEPS = 12, 200
CLICK, CARD, READY = 100, 2000, 10  # Milliseconds, milliseconds and seconds.
LONGEST_WAIT = 600_000
# The milliseconds from a click until the table that it leads to has been painted.
TIMED_CLICK = """key => new Promise(resolve => {
    const start = performance.now();
    const painted = () => requestAnimationFrame(() => resolve(performance.now() - start));
    document.addEventListener("drawn", painted, { once: true });
    key.click();
})"""
# How long each of the model's moves took to come, in order. The table may show it for longer.
REPLIES = """() => performance.getEntriesByType("resource")
    .filter(each => each.name.includes("action=reply")).map(each => each.duration)"""


@dataclass
class Times:
    moves: list[float] = field(default_factory=list)
    steps: list[float] = field(default_factory=list)
    cards: list[float] = field(default_factory=list)


@contextmanager
def explorer(library: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "pbntools", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        [*command, "--library", library], stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            yield run.stdout.readline().strip()
        finally:
            run.send_signal(signal.SIGINT)


def play_a_board(page: Page, address: str, times: Times, rng: random.Random) -> None:
    """Bid as the hint says, play any legal card, and time each click and each model's card."""
    page.goto(f"{address}practice")
    page.get_by_role("button", name="Deal a board").click()
    page.wait_for_selector("#felt")
    page.evaluate("performance.setResourceTimingBufferSize(5000)")
    calls, replies = None, []
    while True:
        page.wait_for_selector("main:not(.is-outdated) #felt button, #next-board")
        if page.locator("#next-board").count():
            break
        replies = page.evaluate(REPLIES)
        if page.locator("#move-Pass").count():
            page.locator("#hint").click()
            call = page.locator("#advice-panel tbody th").first.inner_text()
            key = page.locator("#felt button").get_by_text(call, exact=True)
        else:
            key = rng.choice(page.locator("#felt button").all())
            if calls is None:  # Of the replies so far, the last are the cards on the table.
                calls = len(replies) - page.locator(".trick .card").count()
        page.wait_for_timeout(300)
        times.moves.append(key.evaluate(TIMED_CLICK))
    times.cards += replies[len(replies) if calls is None else calls :]


def step_through(page: Page, count: int, times: Times) -> None:
    """Step back and forth through the board that is on the table."""
    page.wait_for_selector("#follow-up:not([data-then])", state="attached")
    page.locator("#all-hands").click()
    link = "#on"
    for _ in range(count):
        page.wait_for_timeout(200)
        if page.locator(f"{link}[data-idle]").count():
            link = "#back" if link == "#on" else "#on"
        times.steps.append(page.locator(link).evaluate(TIMED_CLICK))


def at_the_table(page: Page, address: str, setup: Setup, rng: random.Random) -> Times:
    times = Times()
    while len(times.cards) < 20 * setup.size(BOARDS):
        play_a_board(page, address, times, rng)
        step_through(page, setup.size(STEPS // BOARDS), times)
    return times


def figures(times: Times, when: str, a_table: float) -> Iterator[Figure]:
    for what, taken, limit in (
        ("calls and cards clicked in practice", times.moves, CLICK),
        ("steps through a board", times.steps, CLICK),
        ("of the model's cards", times.cards, CARD),
    ):
        median, slow = np.percentile(taken, [50, 95])
        yield Figure(
            f"The card table, {len(taken)} {what}{when}",
            f"median {median:,.0f} ms, 95% within {slow:,.0f} ms ({slow / a_table:.1f} "
            f"double-dummy tables), slowest {max(taken):,.0f} ms",
            f"95% within {limit:,} ms",
            slow <= limit,
        )


def run(setup: Setup) -> Iterator[Figure]:
    vugraph, library = setup.archive("vugraph.zip"), setup.folder / "library"
    shutil.rmtree(library, ignore_errors=True)
    deals, start = pbntools.simulate(setup.size(20), seed=1), time.perf_counter()
    pbntools.solve(deals, table=True)
    a_table, rng = 1000 * (time.perf_counter() - start) / deals.height, random.Random(1)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        (context := browser.new_context()).set_default_timeout(LONGEST_WAIT)
        page = context.new_page()
        with explorer(library) as address:
            yield from figures(at_the_table(page, address, setup, rng), "", a_table)

            page.goto(f"{address}review")
            page.locator("#file").set_input_files(DATA / "myhands.zip")
            page.get_by_role("button", name="South", exact=True).click()
            page.wait_for_selector(".scorecard .verdict")
            scorecard = page.url
            busy = at_the_table(page, address, setup, rng)
            page.goto(scorecard)
            page.locator("#stop").click(timeout=10_000)  # Else the review ended too soon.
            yield from figures(busy, ", while a review runs", a_table)

            page.goto(address)
            page.get_by_role("button", name="Close myhands.zip").click()
            page.wait_for_selector("#files", state="detached")
            start = time.monotonic()
            page.locator("#file").set_input_files(vugraph)
            page.wait_for_selector("#files")
            reading = time.monotonic() - start

        start = time.monotonic()
        with explorer(library) as address:
            page.goto(f"{address}auctions")
            page.wait_for_selector(".counting ~ #calls-panel table")
            ready = time.monotonic() - start
    yield Figure(
        f"`serve` with {vugraph.name} in its library, until its first table of calls",
        f"{ready:.1f} s, which is {ready / reading:.0%} of the time that reading it takes "
        f"({reading:.0f} s)",
        f"{READY} s",
        ready <= READY,
    )
