"""The tables in `data/`: a report's words, headings, column names and thresholds."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("evitier.laboratory") / "data" / f"{name}.toml").read_text("utf-8"))


def repair_proteins() -> list[str]:
    return list(table("markers")["mismatch_repair"]["proteins"])


def phrases(listed: str) -> list[str]:
    """The entries of a list in a table."""
    return [" ".join(phrase.split()) for phrase in listed.split(",")]


def plain(text: str) -> str:
    """A text as the tables spell it: lower-case words, without punctuation."""
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


@cache
def words() -> dict[str, tuple[str, str]]:
    """Each phrase's kind of token, and its meaning."""
    listed = {
        phrase: (kind, meaning)
        for kind, meanings in table("words").items()
        for meaning, entries in meanings.items()
        for phrase in phrases(entries)
    }
    plurals = {
        f"{phrase}s": token for phrase, token in listed.items() if len(phrase) > 2 and token[0] != "gene"
    }
    return plurals | listed


@cache
def shapes() -> dict[str, re.Pattern[str]]:
    """The pattern of each kind of token that is known by its form."""
    parts = table("shapes")["parts"]
    return {
        kind: re.compile(re.sub(r"<([A-Z]+)>", lambda name: parts[name[1]], "|".join(listed)), re.IGNORECASE)
        for kind, listed in table("shapes")["shapes"].items()
    }


@cache
def past() -> re.Pattern[str]:
    """What dates a result, or puts it in the past."""
    return re.compile("|".join(table("shapes")["past"]["signs"]), re.IGNORECASE)
