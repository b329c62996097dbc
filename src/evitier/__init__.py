"""Evidence by therapy for a tumour board, and the levels, study facts and findings of medical abstracts.

>>> import evitier
>>> results = evitier.label(evitier.read("pubmed.nbib"))
>>> results[0].levels, results[0].study, results[0].findings
>>> results.to_frame()

A patient's report is in `evitier.cases`, and the searchable store in `evitier.library`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evitier.annotators.base import Explain
    from evitier.api import Results, label
    from evitier.domain.assessment import Assessment
    from evitier.domain.paper import Paper
    from evitier.errors import EvitierError
    from evitier.formats import read
    from evitier.labeler import Labeler

__version__ = "0.3.0"
__all__ = ["Assessment", "EvitierError", "Explain", "Labeler", "Paper", "Results", "label", "read"]

_HOMES = {
    "Assessment": "domain.assessment",
    "EvitierError": "errors",
    "Explain": "annotators.base",
    "Labeler": "labeler",
    "Paper": "domain.paper",
    "Results": "api",
    "label": "api",
    "read": "formats",
}


def __getattr__(name: str) -> Any:
    """Import a name when it is first used, so that no command pays for another's imports."""
    if name not in _HOMES:
        raise AttributeError(f"module 'evitier' has no attribute {name!r}")
    return getattr(import_module(f"evitier.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
