"""The explorer's pages and actions without a browser."""

import html
import json
import re
import time
from http.client import HTTPConnection
from urllib.parse import parse_qsl, urlencode, urlsplit


def ask(address, path, method="GET", body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=120)
    connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
    return connection.getresponse()


def last_event(response):
    return json.loads(response.read().splitlines()[-1])


def get(address, path, **fields):
    return ask(address, f"{path}?{urlencode(fields)}" if fields else path).read().decode()


def words_of(address, path, **fields):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", get(address, path, **fields))).split())


def do(address, path, action, **fields):
    return last_event(ask(address, f"/do{path}?action={action}", "POST", urlencode(fields)))


def upload(address, name, content):
    return last_event(ask(address, f"/upload?{urlencode({'name': name})}", "POST", content))


def gone_to(event):
    """Return the fields of the address to which an action leads."""
    assert "go" in event, event
    return dict(parse_qsl(urlsplit(event["go"]).query))


def finished(address, review):
    """Wait for a review as its page does, and return that page's words."""
    deadline = time.monotonic() + 240
    while seen := re.search(r"seen=(\d+)", get(address, "/review/game", review=review)):
        assert time.monotonic() < deadline
        assert "done" in do(address, "/review/game", "watch", review=review, seen=seen[1])
    return words_of(address, "/review/game", review=review)
