"""What CIViC's API sends, in the layout of its tables, so that one reader serves both."""

from typing import Any

from evitier.knowledge.civic.table import LINKS

# The API's constants that CIViC's table does not simply write in title case.
_SPELLINGS = {
    "NA": "N/A",
    "PUBMED": "PubMed",
    "ASCO": "ASCO",
    "ASH": "ASH",
    "SENSITIVITYRESPONSE": "Sensitivity/Response",
    "GAIN_OF_FUNCTION": "Gain of Function",
    "LOSS_OF_FUNCTION": "Loss of Function",
}


def item_row(node: dict[str, Any]) -> dict[str, str]:
    source, profile = (node.get(key) or {} for key in ("source", "molecularProfile"))
    return _row(
        node,
        molecular_profile_id=profile.get("id"),
        phenotypes=_joined(node.get("phenotypes"), "name"),
        evidence_type=_spelled(node.get("evidenceType")),
        evidence_direction=_spelled(node.get("evidenceDirection")),
        evidence_level=node.get("evidenceLevel"),
        evidence_statement=node.get("description"),
        citation_id=source.get("citationId"),
        source_type=_spelled(source.get("sourceType")),
        asco_abstract_id=source.get("ascoAbstractId"),
        citation=source.get("citation"),
        nct_ids=_joined(source.get("clinicalTrials"), "nctId"),
        rating=node.get("evidenceRating"),
        evidence_status=(node.get("status") or "").lower(),
        evidence_id=int(node["id"]),
        last_review_date=None,  # The API does not give it.
        evidence_civic_url=f"{LINKS}/evidence_items/{node['id']}",
        molecular_profile_civic_url=profile.get("id") and f"{LINKS}/molecular_profiles/{profile['id']}",
    )


def assertion_row(node: dict[str, Any]) -> dict[str, str]:
    """With the PMIDs of its items, which the table lacks."""
    sources = (item["source"] for item in node.get("evidenceItems") or ())
    return _row(
        node,
        assertion_id=int(node["id"]),
        assertion_type=_spelled(node.get("assertionType")),
        assertion_direction=_spelled(node.get("assertionDirection")),
        assertion_summary=node.get("summary"),
        amp_category=node.get("ampLevel"),
        regulatory_approval=node.get("regulatoryApproval"),
        nccn_guideline=(node.get("nccnGuideline") or {}).get("name"),
        nccn_guideline_version=node.get("nccnGuidelineVersion"),
        pmids=" ".join(
            dict.fromkeys(each["citationId"] for each in sources if each["sourceType"] == "PUBMED")
        ),
    )


def _row(node: dict[str, Any], **own: object) -> dict[str, str]:
    disease = node.get("disease") or {}
    shared = {
        "molecular_profile": (node.get("molecularProfile") or {}).get("name"),
        "disease": disease.get("name"),
        "doid": disease.get("doid"),
        "therapies": _joined(node.get("therapies"), "name"),
        "therapy_interaction_type": _spelled(node.get("therapyInteractionType")),
        "significance": _spelled(node.get("significance")),
        "variant_origin": _spelled(node.get("variantOrigin")),
        "is_flagged": "true" if node.get("flagged") else "false",
    }
    return {column: "" if cell is None else str(cell).strip() for column, cell in (shared | own).items()}


def _joined(entries: list[dict[str, str]] | None, key: str) -> str:
    return ",".join(entry[key] for entry in entries or ())


def _spelled(constant: str | None) -> str | None:
    return constant and _SPELLINGS.get(constant, constant.replace("_", " ").title())
