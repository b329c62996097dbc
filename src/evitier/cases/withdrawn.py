"""Drugs that are off the market, which knowledge bases may still list as approved."""

import tomllib
from functools import cache
from importlib.resources import files

from evitier.evidence.regimen import Regimen
from evitier.evidence.verdicts import Withdrawal


def withdrawal_of(regimen: Regimen) -> Withdrawal | None:
    return next((_withdrawals()[drug] for drug in regimen.drugs if drug in _withdrawals()), None)


@cache
def _withdrawals() -> dict[str, Withdrawal]:
    table = tomllib.loads(files("evitier.cases").joinpath("withdrawn.toml").read_text(encoding="utf-8"))
    return {drug: Withdrawal(drug, facts["year"], facts["reason"]) for drug, facts in table.items()}
