"""A findings model that the second release trained; see `make_findings_model.py`."""

from release.readings import HERE

import evitier


def test_it_opens_and_tells_a_response_from_resistance():
    texts = [
        f"We studied melanoma. Patients with NRAS Q61K {words} quentatinib."
        for words in ("responded to", "were resistant to")
    ]
    results = evitier.label(texts, models=HERE / "stored/findings-model")
    assert [(each.findings[0].profile, each.findings[0].verdict) for each in results] == [
        ("NRAS Q61K", "benefit"),
        ("NRAS Q61K", "no benefit"),
    ]
