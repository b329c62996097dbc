"""Drugs from MeSH, DrugBank's open vocabulary and LINCS, with regimens and code names from lists."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from evitier.lexicon.concepts import Concept
from evitier.lexicon.cues import DRUG_NAME
from evitier.lexicon.keys import bare
from evitier.lexicon.typed import parent_drug
from lexicon_sources.draft import Draft
from lexicon_sources.drug_classes import add_classes, add_members
from lexicon_sources.packages import MeshRecord, Packages, listed

_CODE = re.compile(r"([A-Za-z]{1,5})[ -]?(\d{3,8}[A-Za-z]?)")
_PLAIN_NAME = re.compile(r"(?:\d-)?[A-Za-z]{4,}(?:[ -][A-Za-z]{3,}){0,2}")
_FORMULATION = re.compile(r"\b(?:and|with|for|patch|topical|injection|oral|nasal|ophthalmic|supplements?)\b")
_CHEMICAL = re.compile(r" |(?:yl|ate|hyde|amine|ose|ene|ane|oxide|sterol|thin|min)$")
# Branches of MeSH for what the body makes or eats: elements, hormones, enzymes, sugars, fats, proteins...
_NATURAL = re.compile(r"D01\.|D06|D08|D09\.(?!408)|D10|D12\.125|D12\.644|D12\.776|D13\.(?:444|695)|D20|D23|B")


def add_therapies(draft: Draft, packages: Packages) -> None:
    therapies = _Therapies(draft, packages)
    add_classes(draft, therapies.add)
    for name, *others in listed("therapies"):
        draft.groups["well_known"].append(therapies.add(name, others))
    dictionary = packages.drug_dictionary()
    brands = defaultdict(list)
    for variant, canonicals in dictionary["drug_variant_to_canonical"].items():
        if len(canonicals) == 1:
            brands[canonicals[0]].append(variant)
    drugs = [
        name for name, about in dictionary["drug_canonical_to_data"].items() if therapies.is_drug(name, about)
    ]
    drugs += [name for name in therapies.mesh_names if DRUG_NAME.fullmatch(name)]
    for name in sorted(drugs, key=lambda name: (len(parent_drug(name).split()), parent_drug(name) != name)):
        therapies.add(parent_drug(name), [name])
    for name, code in listed("learnt_code_names"):
        therapies.add(name, [code])
    for name, parts, *others in listed("regimens"):
        drugs = [draft.get("therapy", part) for part in parts.split(", ")]
        regimen = therapies.add_regimen(name, others, drugs)
        draft.pairs["parts"] += [(regimen, drug) for drug in drugs]
    for name, variants in brands.items():
        if drug := draft.find("therapy", parent_drug(name)):
            therapies.add_usable(drug, variants)
    therapies.add_mesh_synonyms()
    for name, *others in _compounds(packages):
        known = next(filter(None, (draft.find("therapy", each) for each in (name, *others))), None)
        therapies.add_usable(known or therapies.add(name, []), [name, *others])
    add_members(draft, therapies.add)


class _Therapies:
    def __init__(self, draft: Draft, packages: Packages) -> None:
        self._draft = draft
        self._records: dict[str, MeshRecord] = {}
        self._by_id: dict[str, tuple[Concept, MeshRecord]] = {}
        self._chosen = {
            name: packages.descriptors.get(code) or packages.supplements[code]
            for name, code in listed("mesh_records")
        }
        self._unwanted = {name for row in listed("not_therapies") for name in row}
        records = [each for each in packages.descriptors.values() if each.places[0][:1] in "DE"]
        records += packages.supplements.values()
        self.mesh_names = [name.lower() for record in records for name in record.names if name.isalpha()]
        # MeSH heads many drugs with a formula, which ChEBI knows by its generic name.
        self._chebi_headings: dict[str, list[str]] = defaultdict(list)
        for _, _, heading, source, _, name in packages.rows("mesh_mappings.tsv"):
            if source == "CHEBI":
                self._chebi_headings[name.lower()].append(heading)
        headings = [(record.names[0], record) for record in records]
        parents = [(parent_drug(name), record) for name, record in headings if len(name) < 45]
        terms = [(name, record) for record in records for name in record.names[1:] if len(name) < 45]
        for name, record in (*headings, *parents, *terms):
            self._records.setdefault(bare(name), record)

    def add(self, name: str, others: Sequence[str]) -> Concept:
        """The therapy of this name. MeSH may know it only by one of the `others`, such as its code."""
        codes = [each for each in others if _CODE.fullmatch(each)]
        headings = (name, f"{name}s", *self._chebi_headings.get(name, ()), *codes)
        return self._add(name, others, self._in_mesh(headings))

    def add_regimen(self, name: str, others: Sequence[str], drugs: Sequence[Concept]) -> Concept:
        """Several regimens share their initials, so a MeSH record must be filed under the same drugs."""
        descriptors = {drug.id[5:] for drug in drugs if drug.id and drug.id.startswith("MESH:D")}
        headings = [f"{each}{end}" for each in (name, *others) for end in (" protocol", " regimen", "")]
        # An older record files a drug under its chemical class.
        leeway = len(name) > 5
        records = (each for each in self._in_mesh(headings) if len(descriptors - set(each.places)) <= leeway)
        return self._add(name, others, records)

    def _in_mesh(self, names: Iterable[str]) -> Iterator[MeshRecord]:
        return filter(None, (self._records.get(bare(name)) for name in names))

    def _add(self, name: str, others: Sequence[str], records: Iterator[MeshRecord]) -> Concept:
        if not (concept := self._draft.find("therapy", name)):
            record = self._chosen.get(name) or next(records, None)
            if record and record.id in self._by_id:
                concept = self._by_id[record.id][0]
            else:
                concept = self._draft.concept(Concept(record.id if record else None, "therapy", name))
                if record:
                    self._by_id[record.id] = concept, record
        self._draft.name(concept, [name, *others])
        return concept

    def add_usable(self, concept: Concept, names: Iterable[str]) -> None:
        """Add those of a source's names that are neither formulae nor likely to be something else."""
        for name in names:
            if (
                self._draft.find("gene", name.split()[-1])
                or self._draft.find("gene", name)
                or name.lower() in self._unwanted
            ):
                continue
            if _CODE.fullmatch(name):
                self._draft.name(concept, [name.upper()])
            elif _PLAIN_NAME.fullmatch(name) and len(name) > 6 and not _is_elaboration(name, concept.name):
                self._draft.name(concept, [name])

    def add_mesh_synonyms(self) -> None:
        for concept, record in self._by_id.values():
            if concept not in self._draft.groups["classes"]:
                self.add_usable(concept, record.names)

    def is_drug(self, name: str, about: dict[str, str]) -> bool:
        """Whether an entry of the drug dictionary is a medicine; it also lists metabolites and reagents."""
        name = parent_drug(name)
        if not _PLAIN_NAME.fullmatch(name) or _FORMULATION.search(name) or name in self._unwanted:
            return False
        if any(map(DRUG_NAME.fullmatch, name.split())):
            return True
        record = self._records.get(bare(name))
        if self._draft.find("gene", name) or (record and any(map(_NATURAL.match, record.places))):
            return False
        is_unmistakable = len(name) > 7 and not (self._draft.is_word(name) or _CHEMICAL.search(name))
        is_marketed = "medline_plus_id" in about or "nhs_url" in about
        return is_marketed or ("drugbank_id" in about and ("wikipedia_url" in about or is_unmistakable))


def _is_elaboration(name: str, generic: str) -> bool:
    """Whether a name is the generic one with a maker or a form added; a salt is none."""
    return generic.lower() in re.split("[ -]", name.lower()) and parent_drug(name).lower() != generic.lower()


def _compounds(packages: Packages) -> Iterator[list[str]]:
    """The names of laboratory compounds, many of which have only a code."""
    for compound in packages.json("lincs_small_molecules.json").values():
        names = [each.strip() for each in (compound["Name"], *compound["Alternative Names"].split(";"))]
        if _CODE.fullmatch(names[0]) or DRUG_NAME.fullmatch(names[0]):
            yield [
                _CODE.sub(r"\1\2", names[0]).upper() if _CODE.fullmatch(names[0]) else names[0].lower(),
                *filter(None, names[1:]),
            ]
    for record in packages.supplements.values():
        codes = [found for name in record.names if (found := _CODE.fullmatch(name.removesuffix(" compound")))]
        if names := [code[1] + code[2] for code in codes if len(code[1]) > 1 and len(code[1] + code[2]) > 5]:
            yield names
