"""The page for a browser: plain files, sent as one with the styles and scripts of the reports it shows."""

from importlib.resources import files

from indexer.report.templating import assets, policy_for
from indexer.service.settings import CLASS_PATH, Settings


def page_for(settings: Settings) -> tuple[str, dict[str, str]]:
    """Its HTML, and the headers under which no other script runs in it."""
    style = assets("base.css", "report.css", "class.css") + _own("page.css")
    script = assets("decisions.js", "report.js", "table.js", "class.js")
    script += _own("checks.js", "reading.js", "page.js")
    parts = {"STYLE": style, "SCRIPT": script, "LABELS": _own("labels.json")}
    html = _own("page.html").replace("%MAX_BYTES%", str(settings.max_body_bytes()))
    html = html.replace("%MAX_CLASS_BYTES%", str(settings.max_body_bytes(CLASS_PATH)))
    for name, part in parts.items():
        html = html.replace(f"%{name}%", part)
    policy = f"{policy_for(style, script)}; img-src data:; connect-src 'self'; frame-ancestors 'none'"
    return html, {"content-security-policy": policy, "referrer-policy": "same-origin"}


def _own(*names: str) -> str:
    return "".join(files(__name__).joinpath(name).read_text("utf-8") for name in names)
