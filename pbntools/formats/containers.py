"""Zips, gzips and mail, opened in place, to the plain files inside them."""

import gzip
import io
import lzma
import struct
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import IO, cast

from pbntools.formats import mail
from pbntools.formats.limits import MEGABYTE, Limits
from pbntools.formats.paths import Input, is_leftover
from pbntools.formats.problems import Unreadable
from pbntools.options.spelling import option

CHUNK_BYTES = 6 * MEGABYTE
_HELD_BYTES = 32 * MEGABYTE  # A member up to this size is unpacked once, into memory.
_GZIP = b"\x1f\x8b"
_ARCHIVES = (b"PK\x03\x04", b"PK\x05\x06", _GZIP)

# What reading a damaged archive can raise.
DAMAGE: tuple[type[Exception], ...] = (
    *(OSError, EOFError, ValueError, OverflowError, MemoryError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error),
)
with suppress(ImportError):  # zipfile reads Zstandard from Python 3.14 on.
    DAMAGE += (import_module("compression.zstd").ZstdError,)

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(slots=True)
class Member:
    """A plain file, which stays open until the next one is asked for."""

    origin: Input
    head: bytes  # The first chunk.
    rest: IO[bytes]

    def chunks(self) -> Iterator[bytes]:
        yield self.head
        with _reporting_damage():
            yield from iter(partial(self.rest.read, CHUNK_BYTES), b"")

    def whole(self) -> IO[bytes]:
        """Return the file from its start, with random access."""
        if not self.rest.seekable():
            return io.BytesIO(b"".join(self.chunks()))
        self.rest.seek(0)
        return self.rest


@dataclass(frozen=True)
class _Packed:
    origin: Input
    open: Opener
    packed_bytes: int
    declared_bytes: int = 0


@dataclass
class _Allowance:
    """The bytes that an outermost member and its contents may still unpack to."""

    left: int

    def spend(self, size: int, limits: Limits) -> None:
        self.left -= size
        if self.left < 0:
            raise Unreadable(
                "over-limit",
                f"It expands more than {limits.max_expansion:g}-fold. "
                f"If it is sound, raise {option('max_expansion')}.",
            )


def members(given: Input, limits: Limits) -> Iterator[Member | tuple[Input, Unreadable]]:
    """Return each plain file in the input, or the reason why it cannot be had."""
    if (content := given.content) is not None:
        return _unpack(given, lambda: io.BytesIO(content), limits, 0, None)
    if (path := given.path) is None:
        return _unpack(given, lambda: nullcontext(sys.stdin.buffer), limits, 0, None)
    return _unpack(given, lambda: path.open("rb"), limits, 0, None)


def _unpack(
    given: Input, opener: Opener, limits: Limits, depth: int, allowance: _Allowance | None
) -> Iterator[Member | tuple[Input, Unreadable]]:
    try:
        if is_leftover(given):
            raise not_bridge_data(given, "It is a hidden file, or a draft or backup of another.")
        with _reporting_damage(), opener() as file:
            member = Member(given, file.read(CHUNK_BYTES), file)
            if not (member.head.startswith(_ARCHIVES) or mail.is_mail(member.head)):
                yield member
                return
            if depth >= limits.max_depth:
                raise Unreadable(
                    "over-limit",
                    f"Archives are nested more than {limits.max_depth} deep. "
                    f"Unpack the outer ones, or raise {option('max_depth')}.",
                )
            contents = {_GZIP: _gzipped, b"PK": _zipped}.get(member.head[:2], _mailed)
            for inner in contents(given, member.whole(), depth):
                share = allowance or _Allowance(limits.expanded_bytes(inner.packed_bytes))
                verified = partial(_verified, inner, share, limits)
                yield from _unpack(inner.origin, verified, limits, depth + 1, share)
    except Unreadable as reason:
        yield given, reason


def _gzipped(given: Input, file: IO[bytes], depth: int) -> Iterator[_Packed]:
    def opener() -> IO[bytes]:
        file.seek(0)
        return cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb"))

    yield _Packed(given, opener, file.seek(0, io.SEEK_END))


def _mailed(given: Input, file: IO[bytes], depth: int) -> Iterator[_Packed]:
    for name, content in mail.parts(file.read()):
        inner = replace(given, file=f"{given.file}/{name}" if name else given.file, named=False)
        yield _Packed(inner, partial(io.BytesIO, content), len(content))


def _zipped(given: Input, file: IO[bytes], depth: int) -> Iterator[_Packed]:
    try:
        archive = zipfile.ZipFile(file)
    except DAMAGE as error:
        raise Unreadable(
            "unreadable", "The zip is damaged or cut short. Download or copy it again."
        ) from error

    def opener(entry: zipfile.ZipInfo) -> IO[bytes]:
        if entry.flag_bits & 1:
            raise Unreadable("unreadable", "It is encrypted. Unzip it with its password first.")
        try:
            return archive.open(entry)
        except NotImplementedError as error:
            raise Unreadable(
                "unreadable", "It is packed by an unusual method. Unzip it first."
            ) from error

    with archive:
        names = {entry.filename for entry in archive.infolist()}
        if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= names:
            raise not_bridge_data(given, "It is an office document. Save it as plain text.")
        prefix = f"{given.file}/" if depth or not given.named else ""
        for entry in archive.infolist():
            if entry.filename.endswith(("/", "\\")):
                continue
            inner = Input(given.source, prefix + entry.filename, given.path, named=False)
            yield _Packed(inner, partial(opener, entry), entry.compress_size, entry.file_size)


def not_bridge_data(given: Input, message: str) -> Unreadable:
    """Return an error for a file that was named, or a note for one found among others."""
    return Unreadable("not-bridge-data" if given.named else "skipped", message)


def _verified(member: _Packed, allowance: _Allowance, limits: Limits) -> IO[bytes]:
    """Open a member once its checksum holds, so that no record of a damaged one is trusted."""
    held: list[bytes] = []
    size, declared = 0, member.declared_bytes
    with member.open() as file:
        while max(size, declared) <= allowance.left and (chunk := file.read(CHUNK_BYTES)):
            size += len(chunk)
            held = [*held, chunk] if size <= _HELD_BYTES else []
    allowance.spend(max(size, declared), limits)
    return io.BytesIO(b"".join(held)) if size <= _HELD_BYTES else cast(IO[bytes], member.open())


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        if isinstance(error, PermissionError | FileNotFoundError | IsADirectoryError):
            message = f"It cannot be opened: {error.strerror}."
        else:
            message = "It is damaged or cut short. Download or copy it again."
        raise Unreadable("unreadable", message) from error
