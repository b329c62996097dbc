"""What knowledge bases leave unsaid of a drug: that it is off the market, or needs a receptor."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from evitier.evidence.regimen import Regimen, stands_for
from evitier.evidence.verdicts import Withdrawal


def withdrawal_of(regimen: Regimen) -> Withdrawal | None:
    table = _table("withdrawn")
    return next((Withdrawal(drug, **table[drug]) for drug in regimen.drugs if drug in table), None)


def receptors_for(regimen: Regimen) -> list[str]:
    """The results of which a tumour needs one for the regimen to work; none for most."""
    needs = _table("receptors").items()
    return next((names for kind, names in needs if any(stands_for(kind, drug) for drug in regimen.drugs)), [])


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(files("evitier.cases").joinpath(f"{name}.toml").read_text(encoding="utf-8"))
