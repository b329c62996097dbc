import pytest
from support.knowledge import TOPOGRAPH, topograph_row, tsv, written

from evitier.domain.findings import Term
from evitier.evidence.profile import read_profile
from evitier.knowledge.registry import read_file
from evitier.lexicon.diseases import disease_named, relation


@pytest.fixture
def read(tmp_path):
    return lambda **cells: read_file(written(tmp_path / "t.tsv", tsv(TOPOGRAPH, topograph_row(**cells))))[1]


@pytest.mark.parametrize(
    ("biomarker", "alteration", "profile"),
    [
        ("BRAF", "V600E, V600K; V600E", "BRAF V600E OR BRAF V600K"),
        ("ABL1", "BCR-ABL1 Fusion and T315I", "BCR::ABL1 Fusion AND ABL1 T315I"),
        ("KIT", "T670I, V654A and D820A", "KIT T670I OR ( KIT V654A AND KIT D820A )"),
        (
            "ALK",
            "Fusion AND Amplification, L1196M",
            "( v::ALK Fusion AND ALK Amplification ) OR ( v::ALK Fusion AND ALK L1196M )",
        ),
        ("ERBB2", "L755S and S310F, L755S", "( ERBB2 L755S AND ERBB2 S310F ) OR ERBB2 L755S"),
        ("RET", "V804M and NOT Amplification, M918T", "( RET V804M AND NOT RET Amplification ) OR RET M918T"),
        ("EGFR", "G719 except G719A, G719S", "EGFR G719 AND NOT EGFR G719A AND NOT EGFR G719S"),
        (
            "EGFR",
            "L861Q, G719 except G719A, S768I",
            "EGFR L861Q OR ( EGFR G719 AND NOT EGFR G719A ) OR EGFR S768I",
        ),
        ("ERBB2", "Protein expression NOT amplification", "ERBB2 Expression AND NOT ERBB2 Amplification"),
        (
            "BRAF+Microsatellite Instability",
            "BRAF:V600E and NOT Microsatellite instability:high",
            "BRAF V600E AND NOT MSI High",
        ),
        ("EGFR", "EGFR:L858R + MET:amplification", "EGFR L858R AND MET Amplification"),
        ("EGFR+ALK", "EGFR:L858R and EML4-ALK fusion", "EGFR L858R AND EML4::ALK Fusion"),
        ("ALK", "Fusions, NOSUCHGENE-ALK fusion", "v::ALK Fusion"),
        ("MET", "c.3028+1G&gt;T", "MET c.3028+1G>T"),
    ],
)
def test_alterations(read, biomarker, alteration, profile):
    assert [claim.profile for claim in read(biomarker=biomarker, alteration=alteration).claims] == [profile]


def test_a_second_numbering_names_the_same_change(read):
    (claim,) = read(biomarker="MET", alteration="D1246N (D1228N)").claims
    assert "MET D1228N" in [leaf.text for leaf in read_profile(claim.profile).leaves()]
    assert " AND " not in claim.profile


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"alteration": "V600E, Odd shape"}, "unknown alteration: BRAF Odd shape"),
        ({"alteration": "V600E and NOT Odd shape"}, "unknown alteration"),
        ({"biomarker": "BRAF+MET", "alteration": "Amplification"}, "no one biomarker"),
        ({"disease": "Melanoma; Fictional growth"}, "unknown disease: Fictional growth"),
        ({"disease": "Solid tumours except Fictional growth"}, "unknown disease"),
        ({"drugs": "Examplinib + whatever helps"}, "unknown therapy: whatever helps"),
        ({"drugs": ""}, "no therapy"),
        ({"tier": "5"}, "unknown tier: 5"),
    ],
)
def test_a_row_that_is_partly_understood_gives_no_claim(read, cells, reason):
    snapshot = read(**cells)
    (problem,) = snapshot.problems
    assert (snapshot.claims, problem.place) == ([], "line 2")
    assert problem.reason.startswith(reason)


@pytest.mark.parametrize(
    ("tier", "comment", "level", "effect", "approval"),
    [
        ("1b", "", "A", "benefit", "approved in Australia"),
        ("2", "Not TGA approved; FDA approved in a fictional year.", "A", "benefit", "FDA approved"),
        ("2", "Not TGA or FDA approved. FDA breakthrough designation.", "A", "benefit", ""),
        ("2", "FDA approved. Later withdrawn.", "A", "benefit", ""),
        ("3", "FDA approved for another marker.", "B", "benefit", ""),
        ("4", "", "D", "benefit", ""),
        ("R1", "", "A", "resistance", ""),
        ("R2", "", "D", "resistance", ""),
    ],
)
def test_tiers(read, tier, comment, level, effect, approval):
    (claim,) = read(tier=tier, comment=comment).claims
    assert (claim.grade, claim.level, claim.effect, claim.approval) == (tier.upper(), level, effect, approval)


def test_the_other_cells(read):
    (claim,) = read(
        disease="Glioblastoma; Solid tumours except Melanoma, Colorectal cancer",
        drugs="Examplinib + Trametinib; EX-1234, Sotorasib",
        comment="ORR &gt;50%",
        evidence="90000001, 10.1000/x.2020.1;NCT00000001",
    ).claims
    assert [each.name for each in claim.excepted_diseases] == ["Melanoma", "Colorectal cancer"]
    assert claim.therapies == (("Examplinib", "Trametinib"), ("EX-1234",), ("Sotorasib",))
    assert [each.key for each in claim.citations] == ["90000001", "doi:10.1000/x.2020.1", "NCT00000001"]
    assert claim.statement == "ORR >50%"
    solid = claim.diseases[1]
    assert relation(disease_named("Melanoma"), solid) == "general"
    assert relation(disease_named("Acute myeloid leukemia"), solid) == "other"
    assert relation(disease_named("Acute myeloid leukemia"), Term("DOID:162", "Cancer")) == "general"


@pytest.mark.parametrize(
    ("alteration", "origin"),
    [
        ("Oncogenic mutations (germline)", (True, False)),
        ("Oncogenic mutations, Oncogenic mutations (germline)", (False, False)),
        ("Oncogenic mutations AND NOT Oncogenic mutations (germline)", (False, True)),
    ],
)
def test_germline_and_somatic(read, alteration, origin):
    (claim,) = read(biomarker="BRCA1", alteration=alteration).claims
    assert (claim.profile, claim.germline, claim.somatic) == ("BRCA1 Oncogenic Mutation", *origin)


def test_the_real_table_is_understood(real_data):
    _, snapshot = read_file(real_data / "knowledge/TOPOGRAPH-master.tsv")
    top = {"1", "1B", "2", "3", "R1"}
    understood = sum(claim.grade in top for claim in snapshot.claims)
    left = sum(problem.row.partition(" ")[0] in top for problem in snapshot.problems)
    assert understood / (understood + left) >= 0.95
    assert len(snapshot.claims) / len(snapshot.claims + snapshot.problems) >= 0.95
    assert not snapshot.cut_short
    assert all(leaf.variant for claim in snapshot.claims for leaf in read_profile(claim.profile).leaves())


@pytest.mark.parametrize("zeros", [".0", ",0", ".00"])
def test_a_spreadsheet_may_give_whole_numbers_decimals(read, zeros):
    (claim,) = read(tier=f"2{zeros}", evidence=f"90000001{zeros}").claims
    assert (claim.grade, claim.pmid) == ("2", "90000001")
