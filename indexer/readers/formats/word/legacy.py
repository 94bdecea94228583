"""Word 97-2003, which LibreOffice converts to DOCX where it is installed."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from indexer.document import Document
from indexer.errors import Unreadable
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.outline import joined
from indexer.readers.formats.layout.package import opened_package
from indexer.readers.formats.word import WordFile
from indexer.readers.source import Source

SECONDS = 120
_PROGRAMS = (
    *("soffice", "libreoffice"),
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)


def read_old_word(source: Source) -> Iterator[Document]:
    if not (program := next(filter(None, map(shutil.which, _PROGRAMS)), None)):
        raise Unreadable("the format of Word 2003 is not read; save it as .docx, or install LibreOffice")
    source.check_size()
    omissions = Omissions()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))  # never listened on, so every connection to it is refused
        profile = _profile(Path(folder) / "profile", dead_end.getsockname()[1])
        original = Path(folder) / "document.doc"
        with original.open("wb") as copy:
            shutil.copyfileobj(source.stream, copy)
        with _converted(program, profile, original).open("rb") as stream:
            converted = source._replace(stream=stream)
            blocks = WordFile(opened_package(converted), converted, omissions).blocks()
    yield source.document(joined(blocks, omissions))


def _converted(program: str, profile: Path, original: Path) -> Path:
    """Naming the filter keeps LibreOffice from reading a damaged file as plain text."""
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


def _profile(folder: Path, proxy_port: int) -> Path:
    """Settings that run no macro and fetch no linked picture: only a proxy that refuses stops the latter.

    With a profile of its own, LibreOffice also does not hand the job to a window that the user has open.
    """
    settings: list[tuple[str, str, object]] = [
        ("Office.Common/Security/Scripting", "DisableMacrosExecution", "true"),
        ("Inet/Settings", "ooInetProxyType", 2),  # manual
        ("Inet/Settings", "ooInetNoProxy", ""),
    ]
    for scheme in "HTTP", "HTTPS", "FTP":
        settings.append(("Inet/Settings", f"ooInet{scheme}ProxyName", "127.0.0.1"))
        settings.append(("Inet/Settings", f"ooInet{scheme}ProxyPort", proxy_port))
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}">'
        f'<prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in settings
    )
    (folder / "user").mkdir(parents=True)
    (folder / "user/registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', "utf-8"
    )
    return folder
