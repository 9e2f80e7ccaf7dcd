"""Pages from templates. In HTML and XML, every value is escaped."""

from typing import Any

import jinja2

from g4annot.columns import COLUMNS
from g4annot.settings.scan import LIKELY_P, Buffer

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("g4annot.report"),
    autoescape=jinja2.select_autoescape(),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals |= {"COLUMNS": COLUMNS, "LIKELY_P": LIKELY_P, "Buffer": Buffer}
_TEMPLATES.filters["shown"] = lambda value, form=",": "NA" if value is None else format(value, form)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
