"""OncoTree's codes, each with a disease of the ontology or else a new one, and its place in the tree."""

import re
from collections import Counter

from evitier.lexicon.concepts import Concept
from evitier.lexicon.index import NameTrust
from lexicon_sources.disease_groups import add_below
from lexicon_sources.draft import Draft
from lexicon_sources.packages import listed, listed_words

_UNSPECIFIED = re.compile(r", (?:NOS|Other)$")
_EPONYM = re.compile(r"Brenner|Burkitt|Castleman|Dorfman|Down|Duclos|Ewing|Hodgkin|Lhermitte|Rosai")
_SHORT = {"AML": "acute myeloid leukemia", "MDS": "myelodysplastic syndrome"}
_MALIGNANT = re.compile(
    r"cancer|carcinoma|sarcoma|blastoma|melanoma|malignant|lymphoma|mesothelioma|neuroendocrine"
)
# Benign tumours are counted among these organs' tumours too.
_WHOLE_ORGANS = {"BRAIN", "LYMPH", "MYELOID", "PNS"}


def add_oncotree(draft: Draft) -> list[Concept]:
    """The diseases that were added."""
    rows, before = listed("oncotree"), len(draft.concepts)
    chosen = {code: name for codes, name in listed("oncotree_terms") for code in codes.split()}
    organs = {code for code, parent, _ in rows if parent == "TISSUE"}
    uses, apart = Counter(name for _, _, name in rows), set(listed_words("oncotree_apart"))
    for code, parent, title in rows:
        name = chosen.get(code) or _plain_name(title)
        is_placed = parent in _WHOLE_ORGANS or parent not in organs or _MALIGNANT.search(name.lower())
        wider = (
            draft.codes[parent]
            if is_placed and code not in organs
            else draft.get("disease", "disease of cellular proliferation")
        )
        known = draft.find("disease", name) or (None if code in chosen else draft.find("disease", title))
        disease = draft.codes[code] = known or add_below(draft, name, [wider])
        # Germ cell tumours are listed under several organs.
        is_own = code in chosen or (uses[title] == 1 and not _UNSPECIFIED.search(title))
        if known and is_placed and is_own and code not in organs | apart:
            draft.pairs["parents"].append((disease, wider))
        if code not in chosen or re.search("[ /]", title):
            draft.name(disease, [title], shown=False, at_best=NameTrust.DEFINED)
    return draft.concepts[before:]


def _plain_name(title: str) -> str:
    """In the ontology's style: small letters, but for symbols and people's names."""
    name = re.sub(r"\b(AML|MDS)(?= with|$)", lambda found: _SHORT[found[0]], _UNSPECIFIED.sub("", title))
    return re.sub(
        r"\b[A-Z][a-z]+\b", lambda word: word[0] if _EPONYM.match(word[0]) else word[0].lower(), name
    )
