"""Pictures of pages to lines of text, through the Tesseract program."""

import csv
import io
import multiprocessing
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import groupby
from statistics import mean
from typing import TYPE_CHECKING, NamedTuple

import loky

if TYPE_CHECKING:
    from PIL.Image import Image

PAGES = 500
"""In one file."""
PAGE_SECONDS, FILE_SECONDS = 120, 1800
UPLOAD_SECONDS = 120
"""For all the scans of one upload, which shares its process with other callers."""
PIXELS = 2800
"""Along a page's longer side."""

_SURE = 50  # of Tesseract's 100: below this, a line is mostly specks or part of a picture
_TRAINED_DATA = {"en": "eng", "ru": "rus"}


class CannotRecognise(Exception):
    """OCR is not installed, or the job is past a limit. The message says what to do."""


class Line(NamedTuple):
    """A line, placed by shares of the page's width and height, from its top left corner."""

    text: str
    left: float
    right: float
    bottom: float
    confidence: float


class Deadline(NamedTuple):
    moment: float
    limit: str
    """How it is told to the user, with the fix."""

    @classmethod
    def of_file(cls) -> "Deadline":
        return cls(time.monotonic() + FILE_SECONDS, f"{FILE_SECONDS // 60} minutes a file, so split it")

    @classmethod
    def of_upload(cls, began: float) -> "Deadline":
        limit = f"{UPLOAD_SECONDS} seconds an upload, so split it or use the trunglap command"
        return cls(began + UPLOAD_SECONDS, limit)

    def seconds_left(self) -> float:
        if (left := self.moment - time.monotonic()) <= 0:
            raise CannotRecognise(f"OCR went over the limit of {self.limit}")
        return left


def recognise(
    pages: Sequence[int],
    picture_of: Callable[[int], "Image"],
    language: str | None,
    deadline: Deadline,
) -> dict[int, list[Line]]:
    """The lines of each of these pages that has any. Vietnamese is assumed, and reads English too."""
    data = _TRAINED_DATA.get(language or "", "vie")
    _check_installed(data)
    if len(pages) > PAGES:
        raise CannotRecognise(f"it is over the limit of {PAGES} pages for OCR, so split it")
    deadline.seconds_left()  # an upload's other scans may have used them up
    # A worker's siblings have the other cores already.
    with ThreadPoolExecutor(1 if multiprocessing.parent_process() else loky.cpu_count()) as pool:
        found = pool.map(lambda page: _upright_lines(picture_of(page), data, deadline), pages)
        return {page: lines for page, lines in zip(pages, found, strict=True) if lines}


def _check_installed(data: str) -> None:
    if find_spec("PIL") and shutil.which("tesseract"):
        listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, check=False).stdout
        if data.encode() in listed.split():
            return
    raise CannotRecognise(
        "to read it by OCR, run: pip install 'trunglap[ocr]', and "
        f"apt install tesseract-ocr tesseract-ocr-{data} (or conda install -c conda-forge tesseract)"
    )


def _upright_lines(picture: "Image", data: str, deadline: Deadline) -> list[Line]:
    """A page that reads badly may have been scanned on its side, or upside down."""
    lines = _lines(picture, data, deadline)
    if lines and mean(line.confidence for line in lines) < 1.5 * _SURE:
        found = re.search(r"Rotate: (\d+)", _run(picture, ["--psm", "0"], deadline, check=False))
        if found and (turn := int(found[1])):
            turned = _lines(picture.rotate(-turn, expand=True), data, deadline)
            lines = max(lines, turned, key=lambda each: len("".join(line.text for line in _sure(each))))
    return _sure(lines)


def _sure(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.confidence >= _SURE]


def _lines(picture: "Image", data: str, deadline: Deadline) -> list[Line]:
    table = _run(picture, ["-l", data, "-c", "tessedit_create_tsv=1"], deadline)
    rows = csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    words = (row for row in rows if row["text"].strip())
    lines = []
    for _, group in groupby(words, lambda word: (word["block_num"], word["par_num"], word["line_num"])):
        line = list(group)
        first, last = line[0], line[-1]
        lines.append(
            Line(
                " ".join(word["text"] for word in line),
                int(first["left"]) / picture.width,
                (int(last["left"]) + int(last["width"])) / picture.width,
                (int(first["top"]) + int(first["height"])) / picture.height,
                mean(float(word["conf"]) for word in line),
            )
        )
    return lines


def _run(picture: "Image", options: list[str], deadline: Deadline, check: bool = True) -> str:
    """Tesseract's output. It is held to one thread: with its own threads, parallel pages take far longer."""
    picture.save(content := io.BytesIO(), "PPM")
    try:
        return subprocess.run(
            ["tesseract", "stdin", "stdout", *options],
            input=content.getvalue(),
            capture_output=True,
            timeout=min(PAGE_SECONDS, deadline.seconds_left()),
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            check=check,
        ).stdout.decode()
    except subprocess.TimeoutExpired:
        limit = f"{PAGE_SECONDS} seconds a page or {deadline.limit}"
        raise CannotRecognise(f"OCR went over the limit of {limit}") from None
    except subprocess.CalledProcessError as error:
        said = " ".join(error.stderr.decode(errors="replace").split())[-200:]
        raise CannotRecognise(f"OCR failed ({said}), so check that Tesseract runs") from None
