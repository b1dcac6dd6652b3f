"""The one HTML file: the markup, the scripts, every word, and the runtime as text."""

from __future__ import annotations

import gzip
import hashlib
import html
import json
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from string import Template

from xlcluster.language import Language
from xlcluster.page.catalogue import catalogue
from xlcluster.version import __version__

_WEB = Path(__file__).parents[1] / "web"
# They are joined into one script, so each may use what those before it define.
_SCRIPTS = ("elements.js", "python.js", "tasks.js", "fields.js", "columns.js", "chart.js", "results.js", "main.js")


def document(files: Mapping[str, bytes], notices: str) -> str:
    """`files` are what the worker loads, by name."""
    script = "\n".join(map(_read, _SCRIPTS))
    style = _read("page.css")
    return Template(_read("page.html")).substitute(
        policy=_policy(script, style),
        style=style,
        script=script,
        catalogue=_as_data(catalogue()),
        worker=_as_data(_read("worker.js")),
        version=__version__,
        no_script=" ".join(Language(code)("page.no_script") for code in ("en", "pt")),
        notices=html.escape(notices),
        files="\n".join(_embedded(name, content) for name, content in files.items()),
    )


def _policy(script: str, style: str) -> str:
    """No address is allowed for anything. A data: or blob: source is the page's own memory."""
    rules = [
        "default-src 'none'",
        f"script-src {_fingerprint(script)} 'wasm-unsafe-eval' blob:",
        f"style-src {_fingerprint(style)}",
        "worker-src data:",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    return "; ".join(rules)


def _fingerprint(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _as_data(value: object) -> str:
    """JSON that cannot end the element that holds it."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


def _embedded(name: str, content: bytes) -> str:
    packed = b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()
    return f'<script type="text/plain" data-file="{name}">{packed}</script>'


def _read(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")
