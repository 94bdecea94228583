"""How much of a PDF's own text is found in a scan of it.

python -m benchmarks.scans [PDF...]
"""

import io
import sys
import time
from pathlib import Path
from random import Random

import pypdfium2 as pdfium
from PIL import Image

from indexer import compare
from indexer.readers import ReadOptions, read_upload
from tests.shared_data import DATA

DPI = 200


def scan_of(content, turns):
    """Each page as a grey JPEG, turned by the next of these angles."""
    pictures = [
        page.render(DPI / 72, grayscale=True)
        .to_pil()
        .rotate(next(turns), Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        for page in pdfium.PdfDocument(content)
    ]
    pictures[0].save(scan := io.BytesIO(), "PDF", save_all=True, append_images=pictures[1:], resolution=DPI)
    return scan.getvalue()


def main(paths):
    random = Random(0)
    turns = iter(lambda: random.choice((-1, 1)) * random.uniform(0.5, 1.5), None)
    print("file", "pages", "own text covered", "scan covered", "seconds a page", sep="\t")
    for path in paths:
        content = path.read_bytes()
        [own], scan = read_upload(path.name, content, ReadOptions()), scan_of(content, turns)
        start = time.perf_counter()
        [read] = read_upload(path.name, scan, ReadOptions())
        pace, covered = (time.perf_counter() - start) / len(own.pages), compare(own, read).coverage
        figures = f"{covered.query:.1%}", f"{covered.match:.1%}", f"{pace:.1f}"
        print(path.name, len(own.pages), *figures, sep="\t")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or sorted(DATA.glob("files/*.pdf")))
