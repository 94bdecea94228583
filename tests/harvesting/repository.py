"""An OAI-PMH 2.0 repository on loopback: as strict as the protocol, and laid out like DSpace or OJS."""

import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from tests.readers.samples import pdf

PAGE = 2
HTML, PDF = {"Content-Type": "text/html"}, {"Content-Type": "application/pdf"}
_ARGUMENTS = {
    "ListMetadataFormats": (set(), set()),
    "GetRecord": ({"identifier", "metadataPrefix"}, set()),
    "ListRecords": ({"metadataPrefix"}, {"from", "set"}),
}


def as_pdf(text):
    words = text.split()
    return pdf([(750 - at * 2, " ".join(words[at : at + 10])) for at in range(0, len(words), 10)])


class Repository:
    """`routes` has its pages and files. `fault` may replace the answer to any request, given its path."""

    def __init__(self, origin):
        self.origin, self.url = origin, f"{origin}/oai/request"
        self.formats, self.today = ["oai_dc"], "2025-06-10"
        self.records, self.routes, self.requests, self.tokens = {}, {}, [], {}
        self.fault = lambda path: None

    def put(self, name, *, day=None, files=(), sets=(), **fields):
        self.records[f"oai:localhost:{name}"] = (day or self.today, fields, files, sets)

    def withdraw(self, name):
        self.records[f"oai:localhost:{name}"] = (self.today, None, (), ())

    def file(self, path, text):
        self.routes[path] = (200, PDF, as_pdf(text))
        return self.origin + path

    def paper(self, name, text, **fields):
        """With a page of its own that names its file."""
        self.file(f"/{name}.pdf", text)
        self.routes[f"/{name}"] = (200, HTML, f'<meta content="/{name}.pdf" name="citation_pdf_url">')
        self.put(name, identifier=[f"{self.origin}/{name}"], **fields)

    def asked(self, part):
        return [path for path in self.requests if part in path]

    def answer(self, path):
        if not path.startswith("/oai/request?"):
            return self.routes.get(path, (404, HTML, ""))
        arguments = parse_qsl(urlsplit(path).query, keep_blank_values=True)
        body = (
            self._body(dict(arguments)) if len(dict(arguments)) == len(arguments) else _error("badArgument")
        )
        return (
            200,
            {"Content-Type": "text/xml"},
            '<?xml version="1.0" encoding="UTF-8"?><?xml-stylesheet type="text/xsl" href="style.xsl"?>'
            '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.today}T08:00:00Z</responseDate><request>{self.url}</request>{body}</OAI-PMH>",
        )

    def _body(self, given):
        verb = given.pop("verb")
        required, optional = _ARGUMENTS[verb]
        if given.keys() == {"resumptionToken"}:
            listing = self.tokens.get(given["resumptionToken"])
            return self._list(*listing) if listing else _error("badResumptionToken")
        is_day = re.fullmatch(r"\d{4}-\d\d-\d\d", given.get("from", self.today))
        if not (is_day and required <= given.keys() <= required | optional):
            return _error("badArgument")
        if given.get("metadataPrefix", "oai_dc") not in self.formats:
            return _error("cannotDisseminateFormat")
        if verb == "ListRecords":
            return self._list(given.get("from", ""), given.get("set"), 0)
        if verb == "ListMetadataFormats":
            body = "".join(_tag("metadataFormat", _tag("metadataPrefix", name)) for name in self.formats)
        elif given["identifier"] in self.records:
            body = self._record(given["identifier"], given["metadataPrefix"])
        else:
            return _error("idDoesNotExist")
        return _tag(verb, body)

    def _list(self, since, set, start):
        ids = [id for id, (day, _, _, sets) in self.records.items() if day >= since and set in (None, *sets)]
        if not ids[start:]:
            return _error("noRecordsMatch")
        token = f"oai_dc/{since}+&/{set}/{start + PAGE}" if ids[start + PAGE :] else ""
        self.tokens[token] = (since, set, start + PAGE)
        body = "".join(self._record(id, "oai_dc") for id in ids[start : start + PAGE])
        return _tag("ListRecords", body + _tag("resumptionToken", escape(token), f'cursor="{start}"'))

    def _record(self, id, format):
        day, fields, files, _ = self.records[id]
        header = _tag("identifier", id) + _tag("datestamp", day)
        if fields is None:
            return _tag("record", _tag("header", header, 'status="deleted"'))
        if format == "xoai":
            bundles = _bundle("ORIGINAL", files) + _bundle("LICENSE", [f"{self.origin}/licence.pdf"])
            body = _tag("metadata", _element("bundles", bundles), 'xmlns="http://www.lyncode.com/xoai"')
        else:
            body = _tag(
                "oai_dc:dc",
                "".join(_tag(f"dc:{name}", escape(value)) for name in fields for value in fields[name]),
                'xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/" '
                'xmlns:dc="http://purl.org/dc/elements/1.1/"',
            )
        return _tag("record", _tag("header", header) + _tag("metadata", body))


def _tag(name, body, attributes=""):
    return f"<{name} {attributes}>{body}</{name}>"


def _error(code):
    return _tag("error", "", f'code="{code}"')


def _element(name, body):
    return _tag("element", body, f'name="{name}"')


def _bundle(name, urls):
    files = "".join(
        _element("bitstream", _tag("field", "tệp.pdf", 'name="name"') + _tag("field", url, 'name="url"'))
        for url in urls
    )
    return _element("bundle", _tag("field", name, 'name="name"') + _element("bitstreams", files))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        repository = self.server.repository
        repository.requests.append(self.path)
        status, headers, body = repository.fault(self.path) or repository.answer(self.path)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


@contextmanager
def running_repository():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.repository = Repository(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.repository
        finally:
            server.shutdown()
