"""The templates that reports and the library's page share. Every page carries its own style and script."""

import base64
import hashlib
from functools import cache, partial
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evitier import __version__
from evitier.domain import civic_values, study_names, tasks
from evitier.domain.significance import DIRECTIONS
from evitier.reports import highlights
from evitier.reports.card import STUDY_FILTERS, citation, count_name, percent, result_mark, shown_levels
from evitier.text.display import counted, printable
from evitier.wording import disagreement_line, finding_line
from evitier.wording import study_line as study_wording
from evitier.wording.study_line import study_line


@cache
def environment(*packages: str) -> Environment:
    """Templates from the `templates` folders of `packages`, and from this package's."""
    loader = ChoiceLoader([PackageLoader(package) for package in (*packages, "evitier.reports")])
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )

    def bundle(names: list[str]) -> Markup:
        return Markup("\n".join(loader.get_source(templates, name)[0] for name in names))

    templates.globals.update(
        bundle=bundle,
        highlights=highlights,
        finding_line=finding_line,
        disagreement_line=disagreement_line,
        study_wording=study_wording,
        civic_values=civic_values,
        DIRECTIONS=DIRECTIONS,
        version=__version__,
        STUDY_FILTERS=STUDY_FILTERS,
        LEVELS=tasks.LEVELS.labels,
        LEVEL_NAMES=tasks.LEVEL_NAMES,
        LEVEL_MEANINGS=tasks.LEVEL_MEANINGS,
        TENTATIVE_LEVELS=tasks.TENTATIVE_LEVELS,
    )
    templates.filters.update(
        citation=citation,
        shown_levels=shown_levels,
        result_mark=result_mark,
        study_line=study_line,
        study_terms=study_names.terms_of,
        count_name=count_name,
        counted=counted,
        percent=percent,
        number="{:,}".format,
        digest=_digest,
        url_path=partial(quote, errors="replace"),
    )
    return templates


def _digest(script: str) -> str:
    """What a content security policy calls this script, and no other."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
