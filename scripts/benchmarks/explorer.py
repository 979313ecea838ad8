"""This part times `serve` with the vugraph archive, clicked through in Chromium."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import Figure, Setup, in_megabytes

CLICKS, WHILE_SOLVING, DEEPEST = 150, 30, 7
PAUSE = 700  # Milliseconds of looking, after each click.
LEAD = "deal?west=AJT32.JT832.32.2&dealer=S&calls=1NT+P+3NT+AP&ask=lead&n=5000"
# The milliseconds from a click until the next table of calls is drawn, or the auction is over.
TIMED_CLICK = """link => new Promise((resolve, reject) => {
    const old = document.querySelector("#calls-panel"), start = performance.now();
    new MutationObserver((_, observer) => {
        const panel = document.querySelector("#calls-panel");
        if (panel === old || (panel && !panel.querySelector(".answer").firstChild)) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - start));
    }).observe(document.documentElement, { childList: true, subtree: true });
    setTimeout(() => reject(new Error(`No answer at ${location}`)), 60000);
    link.click();
})"""


def clicks(page: Page, count: int, rng: random.Random) -> list[float]:
    """Time clicks down the tree and again from the top, each call as likely as in the records."""
    times, depth = [], 0
    while len(times) < count:
        counts = page.locator("#calls-panel td a").all_inner_texts()
        if counts and depth < DEEPEST:
            [row] = rng.choices(range(len(counts)), [int(n.replace(",", "")) for n in counts])
            link, depth = page.locator("#calls-panel th a").nth(row), depth + 1
        else:
            link, depth = page.locator("#trail1"), 0
        times.append(link.evaluate(TIMED_CLICK))
        page.wait_for_timeout(PAUSE)
    return times


def run(setup: Setup) -> Iterator[Figure]:
    vugraph = setup.archive("vugraph.zip")
    command = [sys.executable, "-m", "pbntools", "serve", vugraph, "--port", "0", "--no-browser"]
    server, start = subprocess.Popen(command, stdout=subprocess.PIPE, text=True), time.monotonic()
    try:
        address, rng = server.stdout.readline().strip(), random.Random(1)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page()
            page.goto(f"{address}auctions")
            page.wait_for_selector("#calls-panel table", timeout=600_000)
            loading = time.monotonic() - start
            idle = clicks(page, setup.size(CLICKS), rng)
            (solving := browser.new_page()).goto(address + LEAD)
            solving.wait_for_selector("#lead-panel table")
            busy = clicks(page, setup.size(WHILE_SOLVING), rng)
            assert solving.locator("#lead-panel[aria-busy]").count(), "The lead ended too soon."
    finally:
        server.send_signal(signal.SIGINT)
        megabytes = in_megabytes(os.wait4(server.pid, 0)[2].ru_maxrss)
    for what, times, limit in (("", idle, 300), (", while a lead is solved", busy, 1000)):
        median, slow = np.percentile(times, [50, 95])
        yield Figure(
            f"`serve`, {len(times)} clicks in the tree of {vugraph.name}{what}",
            f"median {median:.0f} ms, 95% within {slow:.0f} ms, slowest {max(times):.0f} ms",
            f"95% within {limit:,} ms",
            slow <= limit,
        )
    measured = f"{megabytes:,.0f} MB, and ready in {loading:.0f} s"
    yield Figure("`serve`, the same: peak memory", measured, "under 1,500", megabytes < 1500)
