"""The page for a browser: plain files, sent as one."""

from importlib.resources import files

from indexer.service.settings import Settings

PAGE_HEADERS = {
    # The report's frame inherits this policy and adds a stricter one, so inline code must be allowed here.
    "content-security-policy": (
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; frame-src blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    ),
    "referrer-policy": "same-origin",
}


def page_html(settings: Settings) -> str:
    html, style, script, labels = (
        files(__name__).joinpath(name).read_text("utf-8")
        for name in ("page.html", "page.css", "page.js", "labels.json")
    )
    parts = {"STYLE": style, "SCRIPT": script, "LABELS": labels, "MAX_BYTES": str(settings.max_body_bytes)}
    for name, part in parts.items():
        html = html.replace(f"%{name}%", part)
    return html
