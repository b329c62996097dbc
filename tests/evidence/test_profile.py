import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evitier.evidence.profile import Profile, read_profile

GROUPED = "MET Amplification AND ( KRAS G12C OR KRAS G12D )"


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        (GROUPED, GROUPED),
        ("MET amp AND (KRAS G12C OR KRAS G12D)", GROUPED),
        ("(MET amp)AND((KRAS G12C) OR KRAS G12D (c.35G>A))", GROUPED),
        ("met amp and (KRAS G12C or G12D)", GROUPED),
        ("MET amp AND KRAS G12C OR KRAS G12D", "( MET Amplification AND KRAS G12C ) OR KRAS G12D"),
        ("NOT(KRAS G12C OR t(9;22))", "NOT ( KRAS G12C OR BCR::ABL1 Fusion )"),
        ("EML4-ALK L1196M", "EML4::ALK Fusion AND ALK L1196M"),
        ("NOT BCR-ABL1 T315I", "NOT ( BCR::ABL1 Fusion AND ABL1 T315I )"),
        ("EML4::ALK e6::e20 AND ALK G1202R", "EML4::ALK e6::e20 AND ALK G1202R"),
    ],
)
def test_a_profile_is_printed_as_civic_spells_it(typed, printed):
    assert str(read_profile(typed).renamed()) == printed


@pytest.mark.parametrize(
    "text",
    ["BRAF V600E AND", "(BRAF V600E OR BRAF V600K", "BRAF V600E OR BRAF V600K)", "AND", "", "NOT " * 900],
    ids=lambda text: text[:30],
)
def test_a_malformed_profile_has_no_variant(text):
    assert read_profile(text) == Profile(text=text)


NAMES = ["BRAF V600E", "VHL R167Q (c.500G>A)", "t(9;22)", "MSI High", "Something Unknown"]


def joined(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    return st.builds(Profile, st.sampled_from(["AND", "OR"]), several) | parts.map(
        lambda part: Profile("NOT", (part,))
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.recursive(st.sampled_from(NAMES).map(read_profile), joined, max_leaves=8))
def test_any_profile_survives_printing_with_or_without_spaces(profile):
    printed = str(profile)
    assert read_profile(printed) == read_profile(printed.replace("( ", "(").replace(" )", ")")) == profile


def test_understands_nearly_all_of_civic(real_data):
    with (real_data / "civic/evidence.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        profiles = {read_profile(row["molecular_profile"]).renamed() for row in rows}
    understood = [each for each in profiles if all(leaf.variant for leaf in each.leaves())]
    assert len(understood) > 0.98 * len(profiles)
    assert [str(each) for each in understood if str(read_profile(str(each)).renamed()) != str(each)] == []
