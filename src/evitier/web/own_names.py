"""The routes for the user's own names, which a library remembers."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from evitier.lexicon import Concept
from evitier.web.parameters import TheLibrary

router = APIRouter(prefix="/api/v1/own-names")


@dataclass(frozen=True)
class OwnName:
    name: str
    concept: Concept


@router.get("")
def list_own_names(library: TheLibrary) -> list[OwnName]:
    """The names that the library remembers from `--names`, each with what it stands for."""
    return [OwnName(*each) for each in library.own_names.all()]


@router.delete("")
def forget_own_names(name: Annotated[list[str], Query(min_length=1)], library: TheLibrary) -> list[OwnName]:
    """Forget these names, and list those that are left."""
    library.own_names.forget(*name)
    return list_own_names(library)
