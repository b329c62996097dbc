import pytest

from evitier.evidence.alteration import Alteration
from evitier.evidence.claim import Claim, Trust
from evitier.evidence.hotspot import Hotspot
from evitier.laboratory.oncogenicity import judge
from evitier.lexicon.variants import parse


def judged(text, claims=(), hotspots=(), overruled=None, **fields):
    return judge([Alteration(variant=parse(text), **fields)], claims, hotspots, overruled or {})[0]


def claim(profile, significance="sensitivity/response", **fields):
    fields = {"source": "fictional", "trust": Trust.CURATED, "level": "C", "grade": "C"} | fields
    return Claim(profile=profile, significance=significance, **fields)


WITHOUT_SOURCES = {
    "oncogenic": "BRAF V600E, EGFR ex19del, MET X1010_splice, FLT3-ITD, TERT C228T, ERBB2 amp, BRCA2 loss, "
    "CDKN2A deletion, EML4-ALK, BRAF D594G",
    "likely oncogenic": "KRAS G12D, KRAS mutation, RAS mutation, BRCA1 c.68_69delAG, BRCA2 Y3308*, "
    "BRCA1 M1?, APC R1450*, TP53 c.559+1G>A, TP53 V272M, KIT W557_K558del, KIT c.1648-5_1672del, "
    "CALR L367fs, NPM1 c.860_863dup, NOTCH1 P2514fs, POLE P286R, AKAP9-BRAF, NTRK fusion, EGFRvIII, EGFR KDD",
    "uncertain": "KIT W557*, EGFR R1068*, BRCA2 S2984L, BRCA2 E3342*, CALR T173fs, POLE R1000*, TTN R100*, "
    "EGFR T1141S, ERBB2 gain, TP53 amplification, KRAS deletion, RB1 heterozygous deletion, TP53 T125=, "
    "TTN::MUC16, DPYD*2A, TP53 c.560-30A>G, BRCA2 reversion mutation",
    "benign": "BRCA2 K3326*, TP53 P72R, EGFR Q787Q, BRCA1 c.4308T>C p.(=)",
    None: "MSI High, KRAS wild type, HER2-low, MLH1 loss of expression, del(17p), MGMT methylated",
}


@pytest.mark.parametrize("oncogenicity", WITHOUT_SOURCES)
def test_the_kind_of_change_decides_without_any_source(oncogenicity):
    found = {text: judged(text) for text in WITHOUT_SOURCES[oncogenicity].split(", ")}
    assert {text: each.oncogenicity for text, each in found.items()} == dict.fromkeys(found, oncogenicity)
    assert {bool(each.basis) for each in found.values()} == {oncogenicity is not None}


@pytest.mark.parametrize(
    ("text", "claimed", "expected"),
    [
        ("MTOR F2108L", claim("MTOR F2108L", "resistance"), "likely oncogenic"),
        ("MTOR F2108L", claim("TSC2 Loss AND MTOR F2108L"), "likely oncogenic"),
        ("MTOR F2108L", claim("MTOR F2108L", "gain of function", type="functional"), "oncogenic"),
        ("MTOR F2108L", claim("MTOR F2108L", "unaltered function", type="functional"), "likely benign"),
        ("MTOR F2108L", claim("MTOR F2108L", trust=Trust.SUGGESTED), "uncertain"),
        ("MTOR F2108L", claim("MTOR F2108L", direction="does not support"), "uncertain"),
        ("MTOR F2108L", claim("MTOR F2108L", germline=True), "uncertain"),
        ("MTOR F2108L", claim("TSC2 Loss AND NOT MTOR F2108L"), "uncertain"),
        ("MTOR F2108L", claim("MTOR Mutation"), "uncertain"),
        ("XRCC1 R194W", claim("XRCC1 R194W"), "uncertain"),
        ("KRAS Q22*", claim("KRAS Q22*", "resistance"), "uncertain"),
        ("TP53 P72R", claim("TP53 P72R"), "benign"),
    ],
)
def test_people_s_claims_on_that_very_change_count(text, claimed, expected):
    assert judged(text, [claimed]).oncogenicity == expected


@pytest.mark.parametrize(
    ("text", "reference", "changes", "expected"),
    [
        ("MTOR S2215Y", "S", (("Y", 40), ("F", 20)), "oncogenic"),
        ("MTOR S2215P", "S", (("Y", 40), ("F", 20)), "likely oncogenic"),
        ("MTOR S2215Y", "S", (("Y", 4),), "likely oncogenic"),
        ("MTOR S2215P", "S", (("Y", 4),), "uncertain"),
        ("MTOR S2215*", "S", (("Y", 60), ("*", 10)), "uncertain"),
        ("MTOR S2215Y", "L", (("Y", 60),), "uncertain"),
        ("NF1 R1276Q", "R", (("Q", 20),), "likely oncogenic"),
        ("NF1 R1276Q", "R", (("Q", 5), ("*", 60)), "uncertain"),
    ],
)
def test_a_hotspot_counts_by_how_often_it_was_seen(text, reference, changes, expected):
    variant = parse(text)
    hotspot = Hotspot(variant.gene, *variant.codons, "residue", changes, reference)
    assert judged(text, hotspots=[hotspot]).oncogenicity == expected


def test_a_hotspot_of_indels_holds_no_frameshift():
    hotspots = [Hotspot("MTOR", 1450, 1460, "in-frame indel")]
    found = [judged(text, hotspots=hotspots).is_driver for text in ("MTOR E1455del", "MTOR E1455fs")]
    assert found == [True, False]


def test_the_user_comes_before_the_laboratory_and_that_before_the_population():
    common = {"population_frequency": 0.02}
    assert judged("BRCA2 Q100*", **common).oncogenicity == "likely benign"
    assert judged("BRCA2 Q100*", **common, reported_class="uncertain").basis == "the laboratory's class"
    own = judged("BRCA2 Q100*", overruled={"BRCA2 Q100*": ("benign", "artefact")}, reported_class="oncogenic")
    assert (own.oncogenicity, own.basis, own.overruled) == ("benign", "artefact", True)


def test_what_is_absent_is_not_judged():
    assert judged("KRAS G12D", status="absent").oncogenicity is None


@pytest.mark.parametrize(
    ("text", "fields", "flags"),
    [
        ("KRAS G12D", {"allele_frequency": 0.02, "flags": ("own",)}, ["own", "low allele"]),
        ("KRAS G12D", {"allele_frequency": 0.5}, []),
        ("BRCA1 E23fs", {}, ["may be germline"]),
        ("BRCA1 E23fs", {"allele_frequency": 0.1}, []),
        ("TP53 R175H", {"germline": True}, ["germline: calls"]),
        ("BRCA2 K3326*", {"germline": True}, []),
        ("BRAF W640E", {}, ["its residue"]),
        ("ALK::PUM2", {}, ["ALK is the 5'"]),
    ],
)
def test_flags(text, fields, flags):
    once = judged(text, **fields)
    assert [flag[: len(start)] for flag, start in zip(once.flags, flags, strict=True)] == flags
    assert judge([once]) == [once]
