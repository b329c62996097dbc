"""The ontology's hierarchy, corrected to the groups that oncologists mean."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from evitier.lexicon.concepts import Concept
from lexicon_sources.draft import Draft
from lexicon_sources.packages import listed

# Many cancers of these sites are melanomas, sarcomas or other tumours that are no carcinomas.
_MIXED_SITE = re.compile(
    "skin|bone|brain|eye|ocular|testic|thym|uter|system|organ|tissue|periton|pleura|liver"
)


def add_below(draft: Draft, name: str, parents: Sequence[Concept]) -> Concept:
    """Add a disease that the ontology lacks. It has the id of its first parent."""
    if known := draft.find("disease", name):
        raise SystemExit(f"A list adds {name}, which the lexicon has as {known.name}.")
    disease = draft.concept(Concept(parents[0].id, "disease", name))
    draft.pairs["parents"] += [(disease, parent) for parent in parents]
    return disease


def regroup(draft: Draft) -> None:
    diseases = [each for each in draft.concepts if each.kind == "disease"]
    parents = dict.fromkeys([*draft.pairs["parents"], *_by_name(draft, diseases)])
    for name, *others in listed("disease_parents"):
        for other in others:
            pair = draft.get("disease", name), draft.get("disease", other.removeprefix("-"))
            if not other.startswith("-"):
                parents[pair] = None
            elif parents.pop(pair, True):
                raise SystemExit(f"A list takes {name} out of {other[1:]}, where it is not.")
    draft.pairs["parents"] = _nearest([(child, parent) for child, parent in parents if child != parent])
    draft.pairs["twins"] += [*_pairs(draft, "disease_twins"), *_carcinomas(draft, diseases)]
    draft.pairs["overlaps"] += _pairs(draft, "disease_overlaps")
    draft.groups["lineages"] += [draft.get("disease", name) for row in listed("lineages") for name in row]


def _nearest(pairs: Sequence[tuple[Concept, Concept]]) -> list[tuple[Concept, Concept]]:
    """Without the parents that are also grandparents, unless the step between has no id of its own."""
    parents = defaultdict(list)
    for child, parent in pairs:
        parents[child].append(parent)

    @cache
    def above(disease: Concept) -> frozenset[Concept]:
        return frozenset(parents[disease]).union(*map(above, parents[disease]))

    return [
        (child, parent)
        for child, parent in pairs
        if not any(parent in above(other) and other.id != parent.id for other in parents[child])
    ]


def _by_name(draft: Draft, diseases: Sequence[Concept]) -> Iterator[tuple[Concept, Concept]]:
    for name, *patterns in listed("disease_endings"):
        group = draft.get("disease", name)
        wanted, unwanted = (re.compile(each.replace(",", "|") or "$^") for each in patterns)
        yield from (
            (each, group) for each in diseases if wanted.search(each.name) and not unwanted.search(each.name)
        )


def _pairs(draft: Draft, table: str) -> list[tuple[Concept, Concept]]:
    return [(draft.get("disease", a), draft.get("disease", b)) for a, *rest in listed(table) for b in rest]


def _carcinomas(draft: Draft, diseases: Sequence[Concept]) -> Iterator[tuple[Concept, Concept]]:
    """`X cancer` with `X carcinoma`."""
    for disease in diseases:
        if disease.name.endswith(" cancer") and not _MIXED_SITE.search(disease.name):
            twin = draft.find("disease", disease.name.replace(" cancer", " carcinoma"))
            if twin and twin != disease:
                yield disease, twin
