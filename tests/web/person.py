"""What a person does with the explorer's pages."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 700}


def answered(page, name):
    """Wait for a panel's answer to the question that the form now asks, and return the panel."""
    expect(page.locator(f"main:not(.is-outdated) #{name}-panel .take")).to_be_visible()
    return page.locator(f"#{name}-panel")


def download(page, name, label):
    with page.expect_download() as started:
        answered(page, name).get_by_role("link", name=label, exact=True).click()
    return Path(started.value.path()).read_bytes()


def command_of(page, name):
    return answered(page, name).locator(".take code").text_content()


def go_to(page, *parts):
    for part in parts:
        page.get_by_role("navigation").get_by_role("link", name=part, exact=True).click()


def enter(page, field, text):
    page.locator(f"#{field}").fill(text)
    page.locator(f"#{field}").press("Enter")


def cards_of(hand):
    return [
        suit + rank for suit, ranks in zip("SHDC", hand.split("."), strict=True) for rank in ranks
    ]


def drop(page, *paths, on="main h1"):
    """Drag files or folders in from the desktop, through the browser's own handling of a drop."""
    box, browser = page.locator(on).bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        place = {"x": box["x"] + 10, "y": box["y"] + 10}
        browser.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})


@contextmanager
def slow_server(page, addresses="**/*"):
    """Hold back every reply until the block ends."""
    held, is_slow = [], True
    page.route(addresses, lambda route: held.append(route) if is_slow else route.continue_())
    yield held
    is_slow = False
    for route in held:
        route.continue_()
