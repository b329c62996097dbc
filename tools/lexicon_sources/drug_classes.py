"""Kinds of treatment, the drugs in each, and the genes that they act on."""

import re
from collections.abc import Callable, Sequence

from evitier.lexicon.concepts import Concept
from evitier.lexicon.index import NameTrust
from lexicon_sources.draft import Draft
from lexicon_sources.packages import listed

AddTherapy = Callable[[str, Sequence[str]], Concept]

_INHIBITOR = re.compile(r"(?:(\w+)-generation )?(.+?) (inhibitor|TKI|tyrosine kinase inhibitor)")
_KINASE_ENDINGS = ("TKI", "tyrosine kinase inhibitor", "kinase inhibitor")
_ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th"}


def add_classes(draft: Draft, add: AddTherapy) -> None:
    names = {name: list[str]() for name, *_ in listed("drug_classes")} | {
        name: others for name, *others in listed("therapy_classes")
    }
    classes = {name: add(name, others) for name, others in names.items()}
    draft.groups["classes"] += classes.values()
    aliases = {target: others for target, *others in listed("inhibited")}
    # `EGFR TKI` names the narrower class where there is one, so those take their spellings first.
    for name in sorted(classes, key=lambda name: "tyrosine kinase" not in name):
        if found := _INHIBITOR.fullmatch(name):
            generation, target, ending = found.groups()
            endings = _KINASE_ENDINGS if "kinase" in ending else ("inhibitor", "inhibition", *_KINASE_ENDINGS)
            starts = (
                [f"{each}-generation " for each in (generation, _ORDINALS[generation])]
                if generation
                else [""]
            )
            targets = (target, *aliases.get(target, ()))
            spellings = (f"{start}{each} {end}" for start in starts for each in targets for end in endings)
            draft.name(classes[name], spellings if generation or target in aliases else (), shown=False)
    for target in aliases:
        draft.name(classes[f"{target} inhibitor"], [f"{target}i"], shown=False, at_best=NameTrust.SYMBOL)


def add_members(draft: Draft, add: AddTherapy) -> None:
    """A drug that no source has is added under its listed name."""
    for name, wider, genes, drugs in listed("drug_classes"):
        kind = draft.get("therapy", name)
        draft.pairs["parents"] += [(kind, draft.get("therapy", each)) for each in _items(wider)]
        draft.pairs["parents"] += [(add(each, ()), kind) for each in _items(drugs)]
        draft.pairs["targets"] += [(kind, draft.get("gene", gene)) for gene in genes.split()]
    for genes, drugs in listed("drug_targets"):
        draft.pairs["targets"] += [
            (add(drug, ()), draft.get("gene", gene)) for drug in _items(drugs) for gene in genes.split()
        ]


def _items(cell: str) -> list[str]:
    return cell.split(", ") if cell else []
