"""Templates, in which every value is escaped for the page's format, HTML or Markdown."""

import re
from functools import cache
from pathlib import Path

import jinja2

from cogs.kit.text import tr, tr_n
from engine import language

# Wider than Discord's markup: a file may be read by any Markdown viewer, and they pass HTML on.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@{}^]|:(?=\S)|(?<=www)\.|=(?==)", re.IGNORECASE)
_LINE_START = re.compile(r"^(\d*)((?<=\d)[.)]|(?<!\d)[-+=])")


def markdown(value: object) -> str:
    """`value` on one line, so that it shows as typed wherever in a line it stands."""
    if hasattr(value, "__html__"):  # the template has marked it `safe`
        return str(value)
    text = re.sub(r"[\r\n]+", " ", str(value))
    body = text.lstrip()
    escaped = _LINE_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", body))
    return "\N{NO-BREAK SPACE}" * (len(text) - len(body)) + escaped


def render(template: Path, **values: object) -> bytes:
    """It is slow, so call it in a worker."""
    environment = _environment(template.parent, html=template.suffix == ".html")
    words = {"tr": tr, "tr_n": tr_n, "language": language.current().replace("_", "-")}
    return environment.get_template(template.name).render(words | values).encode()


@cache
def _environment(folder: Path, *, html: bool) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, Path(__file__).parent]),
        autoescape=html,
        finalize=None if html else markdown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
