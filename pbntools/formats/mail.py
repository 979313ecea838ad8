"""The parts of saved mail, and of web pages saved as one file, which have the same form."""

import email
import re
from collections.abc import Iterator
from email.message import Message

_HEADERS = re.compile(rb"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?i:MIME-Version):")
_NEXT_MESSAGE = re.compile(rb"(?<=\n)(?=From \S+ .*\n[\w-]+:)")
_BRIDGE = re.compile(rb"\||%7C|handviewer|\[Deal")


def is_mail(head: bytes) -> bool:
    return bool(_HEADERS.match(head[:100_000]))


def parts(mailbox: bytes) -> Iterator[tuple[str | None, bytes]]:
    """Return each body and attachment, with its file name if it has one."""
    for message in _NEXT_MESSAGE.split(mailbox):
        yield from _leaves(email.message_from_bytes(message))


def _leaves(part: Message) -> list[tuple[str | None, bytes]]:
    if not part.is_multipart():
        content = part.get_payload(decode=True)
        return [(part.get_filename(), content)] if isinstance(content, bytes) else []
    inner = [_leaves(each) for each in part.get_payload() if isinstance(each, Message)]
    if part.get_content_subtype() == "alternative":  # The same text twice must be read once.
        telling = [leaves for leaves in inner if any(_BRIDGE.search(text) for _, text in leaves)]
        inner = (telling or inner)[:1]
    return [leaf for leaves in inner for leaf in leaves]
