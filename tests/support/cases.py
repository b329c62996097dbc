"""Fictional evidence for the tests of cases."""

from itertools import count

from support.assessed import assessed
from support.stored import civic_table

from evitier.domain.entities import Entity
from evitier.domain.findings import Finding, Term

DISEASES = {
    "NSCLC": ("Lung Non-small Cell Carcinoma", "3908"),
    "adenocarcinoma": ("Lung Adenocarcinoma", "3910"),
    "lung": ("Lung Cancer", "1324"),
    "melanoma": ("Melanoma", "1909"),
    "solid": ("Solid Tumor", ""),
}
CLAIMS = {
    "benefit": ("Predictive", "Supports", "Sensitivity/Response"),
    "no benefit": ("Predictive", "Does Not Support", "Sensitivity/Response"),
    "resistance": ("Predictive", "Supports", "Resistance"),
    "no resistance": ("Predictive", "Does Not Support", "Resistance"),
    "less benefit": ("Predictive", "Supports", "Reduced Sensitivity"),
    "harm": ("Predictive", "Supports", "Adverse Response"),
    "poor outcome": ("Prognostic", "Supports", "Poor Outcome"),
    "diagnosis": ("Diagnostic", "Supports", "Positive"),
}
_numbers = count(99_100_000)


def item(profile, therapies="Examplinib", claim="benefit", level="B", disease="NSCLC", pmid=None, **cells):
    """A row of CIViC's table. Each cites a paper of its own unless given a PMID."""
    number = str(next(_numbers))
    return {
        "molecular_profile": profile,
        "therapies": therapies,
        "therapy_interaction_type": "Combination" * ("," in therapies),
        "evidence_level": level,
        "citation_id": pmid or number,
        "evidence_id": number,
        "citation": "Example et al., 2020",
        "evidence_statement": f"A fictional statement on {profile}.",
        **dict(zip(("disease", "doid"), DISEASES[disease], strict=True)),
        **dict(zip(("evidence_type", "evidence_direction", "significance"), CLAIMS[claim], strict=True)),
        **cells,
    }


def verdicts(report):
    return [(row.title, row.tier, row.verdict.effect) for row in report.therapies]


def curate(library, *items):
    library.use_civic(civic_table(library.path.with_name("evidence.tsv"), *items))


def suggesting(
    profile, therapy="examplinib", claim="benefit", *, firm=True, titled=None, level="B", **others
):
    """A paper on NSCLC with one suggested finding. `titled` is a variant that its title names."""
    number = str(next(_numbers))
    sentences = [
        (f"Study {number} tested {profile} in NSCLC.", ["population"]),
        (f"This is what it found of {therapy}.", ["outcome"]),
    ]
    paper = assessed(
        f"{titled or 'A'} study {number}", level, sentences=sentences, **{"pmid": number} | others
    )
    disease = Term("DOID:3908", "lung non-small cell carcinoma")
    paper.entities = [
        Entity("variant", "abstract", 22, 22 + len(profile), profile, None, profile),
        Entity(
            "disease", "abstract", 26 + len(profile), 31 + len(profile), "NSCLC", disease.id, disease.name
        ),
    ]
    start = paper.paper.abstract.rindex(therapy)
    paper.entities.append(Entity("therapy", "abstract", start, start + len(therapy), therapy, None, therapy))
    if titled:
        paper.entities.append(Entity("variant", "title", 0, len(titled), titled, None, titled))
    values = [value.lower() for value in CLAIMS[claim]]
    paper.findings = [Finding(profile, disease, [Term(None, therapy)], *values, firm, level, 0.7, [1])]
    return paper
