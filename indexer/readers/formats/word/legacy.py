"""Word 97-2003, which LibreOffice converts to DOCX where it is installed."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from indexer.document import Document
from indexer.readers.failures import Unreadable
from indexer.readers.formats import office
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.paragraphs import document_of
from indexer.readers.formats.word.parts import WordFile
from indexer.readers.source import Source

SECONDS = 120
_PROGRAMS = (
    *("soffice", "libreoffice"),
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
_SETTINGS = {
    ("Common/Security/Scripting", "DisableMacrosExecution"): "true",
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks"): "true",
    ("Writer/Content/Update", "Link"): "2",  # never
}


def read_old_word(source: Source) -> Iterator[Document]:
    if not (program := next(filter(None, map(shutil.which, _PROGRAMS)), None)):
        raise Unreadable("the format of Word 2003 is not read; save it as .docx, or install LibreOffice")
    office.check_file_size(source)
    omissions = Omissions()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        original = Path(folder) / "document.doc"
        with original.open("wb") as copy:
            shutil.copyfileobj(source.stream, copy)
        with _converted(program, original).open("rb") as stream:
            converted = source._replace(stream=stream)
            blocks = WordFile(office.opened(converted), converted, omissions).blocks()
    yield document_of(source, blocks, omissions)


def _converted(program: str, original: Path) -> Path:
    """Naming the filter keeps LibreOffice from reading a damaged file as plain text."""
    profile = _profile(original.parent)
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--infilter=MS Word 97"]
    command += ["--convert-to", "docx", "--outdir", str(original.parent), str(original)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            process.wait(SECONDS)
        except subprocess.TimeoutExpired:
            raise Unreadable(f"LibreOffice took over {SECONDS} seconds on it; save it as .docx") from None
        finally:
            if process.poll() is None:
                with suppress(AttributeError, ProcessLookupError):  # the launcher has a child
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
    if not (converted := original.with_suffix(".docx")).exists():
        raise Unreadable("LibreOffice cannot open it: it is encrypted or corrupt; save it as .docx")
    return converted


def _profile(folder: Path) -> Path:
    """One of its own, so that it neither runs macros nor hands the job to a window that the user has open."""
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}">'
        f'<prop oor:name="{name}"><value>{value}</value></prop></item>'
        for (path, name), value in _SETTINGS.items()
    )
    (folder / "profile/user").mkdir(parents=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', "utf-8"
    )
    return folder / "profile"
