"""The files in a ZIP archive, read where they lie."""

import io
import os
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from indexer.errors import Unreadable
from indexer.readers import limits
from indexer.readers.compression import checked
from indexer.readers.encodings import decoding
from indexer.readers.files import HIDDEN

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH = 0x7075
_END, _END_64 = b"PK\x05\x06", b"PK\x06\x06"
_DIRECTORY_BYTES = 400  # for each entry; a long path with its timestamps takes about 250
_NOT_STREAMED = (b"PK\x03\x04", b"%PDF", b"PAR1", b"\xd0\xcf\x11\xe0")
_CODE_PAGES = ("cp1258", "cp437", "cp866", "cp1251")
_CORRUPT = (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError, struct.error)


class Entry(NamedTuple):
    path: str
    """Inside the archive: relative, in NFC, and like no other entry's."""
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    def open(self) -> IO[bytes]:
        """A seekable stream. Seeking back unpacks from the start again, so most files are held in memory."""
        stream = self._stream()
        if self.info.file_size > limits.TEXT_BYTES:
            head = stream.read(4)
            stream.seek(0)
            if head not in _NOT_STREAMED:
                return stream
            if self.info.file_size > limits.FILE_BYTES:
                raise limits.too_large("the file", limits.FILE_BYTES)
        return io.BytesIO(stream.read())

    def _stream(self) -> IO[bytes]:
        if self.info.flag_bits & _ENCRYPTED:
            raise Unreadable("the file is encrypted; unpack the archive with its password")
        if stat.S_ISLNK(self.info.external_attr >> 16):
            raise Unreadable("a link, not a file; pack the file itself")
        try:
            packed = self.archive.open(self.info)
        except NotImplementedError:
            raise Unreadable("its method of compression is not read; unpack the archive yourself") from None
        except (*_CORRUPT, OSError):
            raise Unreadable("the archive is corrupt here; copy it again") from None
        if self.info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return checked(packed)
        # For other methods zipfile unpacks all that it has read, and 4 KB of bzip2 can hold gigabytes.
        packed.MIN_READ_SIZE = 64  # type: ignore[attr-defined]
        return checked(packed, step=64)


def opened(stream: IO[bytes]) -> zipfile.ZipFile:
    try:
        entries, size = _declared_directory(stream)
        if entries > limits.ARCHIVE_ENTRIES or size > _DIRECTORY_BYTES * limits.ARCHIVE_ENTRIES:
            raise _too_many_entries()
        return zipfile.ZipFile(stream)
    except _CORRUPT:
        raise Unreadable("the file is corrupt or cut short; copy or save it again") from None


def entries_of(stream: IO[bytes], allowance: limits.Allowance) -> list[Entry]:
    """The files in a folder's order, without hidden ones. The limits are checked before any is unpacked."""
    archive = opened(stream)
    infos = archive.infolist()
    if len(infos) > allowance.entries:
        raise _too_many_entries()
    allowance.entries -= len(infos)
    allowance.spend(sum(info.file_size for info in infos))  # zipfile gives no more than an entry declares
    files = []
    for name, info in zip(_names_of(infos), infos, strict=True):
        parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
        if not name.endswith(("/", "\\")) and not any(map(HIDDEN.fullmatch, parts)):
            files.append((parts or ["unnamed"], info))
    files.sort(key=lambda file: file[0])
    paths = _distinct(["/".join(parts) for parts, _ in files])
    return [Entry(path, archive, info) for path, (_, info) in zip(paths, files, strict=True)]


def paths_in(stream: IO[bytes]) -> list[list[str]]:
    """The parts of every entry's path, hidden ones too. A folder's last part is empty."""
    paths = (re.split(r"[/\\]", name) for name in _names_of(opened(stream).infolist()))
    return [[*(part for part in parts[:-1] if part not in ("", ".", "..")), parts[-1]] for parts in paths]


def _too_many_entries() -> Unreadable:
    return Unreadable(
        f"the archive is over the limit of {limits.ARCHIVE_ENTRIES:,} entries; "
        "unpack it yourself, and give the folder"
    )


def _declared_directory(stream: IO[bytes]) -> tuple[int, int]:
    """The number of entries and the size of their list, which zipfile tells only after it has loaded all."""
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - 66_000))  # a comment of up to 64 KB may follow
    tail = stream.read()
    end = tail.rindex(_END)
    if end >= 76 and tail.startswith(_END_64, end - 76):
        entries, size = struct.unpack_from("<QQ", tail, end - 76 + 32)
    else:
        entries, size = struct.unpack_from("<HL", tail, end + 10)
    return entries, size


def _distinct(paths: list[str]) -> list[str]:
    """An archive may hold one path twice, and under one id the second file would replace the first."""
    taken, distinct = set(paths), []
    copies: Counter[str] = Counter()
    for path in paths:
        copies[path] += 1
        free, suffix = path, "".join(PurePosixPath(path).suffixes[-2:])
        while copies[path] > 1 and (free := f"{path.removesuffix(suffix)} ({copies[path]}){suffix}") in taken:
            copies[path] += 1
        taken.add(free)
        distinct.append(free)
    return distinct


def _names_of(infos: list[zipfile.ZipInfo]) -> list[str]:
    names = [_unicode_name(info) for info in infos]
    sample = b"\n".join([name for name in names if isinstance(name, bytes)][:1000])
    legacy = decoding.detected(sample, _CODE_PAGES).encoding
    decoded = (legacy.decode(name) if isinstance(name, bytes) else name for name in names)
    return [unicodedata.normalize("NFC", name.replace(decoding.UNDECODABLE, "\ufffd")) for name in decoded]


def _unicode_name(info: zipfile.ZipInfo) -> str | bytes:
    """The name, or its bytes where they are in some code page. macOS writes UTF-8 without saying so."""
    if info.flag_bits & _UTF8_NAME:
        return info.filename
    name, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:  # WinRAR and 7-Zip add the true name to one that has lost its letters
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field[1:5] == struct.pack("<L", zlib.crc32(name)):
            name = field[5:] or name
    with suppress(UnicodeDecodeError):
        return name.decode()
    return name
