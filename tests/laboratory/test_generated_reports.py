"""Reports that are laid out in many ways give back exactly the results that they were made from."""

from hypothesis import given, settings
from hypothesis import strategies as st

from evitier import laboratory

CHANGES = [
    ("EGFR", "NM_005228.5", "c.2573T>G", "L858R", "Leu858Arg"),
    ("EGFR", "NM_005228.5", "c.2369C>T", "T790M", "Thr790Met"),
    ("KRAS", "NM_004985.5", "c.34G>T", "G12C", "Gly12Cys"),
    ("BRAF", "NM_004333.6", "c.1799T>A", "V600E", "Val600Glu"),
    ("TP53", "NM_000546.6", "c.818G>A", "R273H", "Arg273His"),
    ("PIK3CA", "NM_006218.4", "c.3140A>G", "H1047R", "His1047Arg"),
    ("STK11", "NM_000455.5", "c.109C>T", "Q37*", "Gln37Ter"),
    ("ATM", "NM_000051.4", "c.1009C>T", "R337C", "Arg337Cys"),
    ("IDH1", "NM_005896.4", "c.395G>A", "R132H", "Arg132His"),
]
HEADINGS = {
    "present": ["Pathogenic variants", "GENOMIC FINDINGS", "Somatic variants detected:", "Results"],
    "uncertain": [
        "Variants of unknown significance",
        "VUS:",
        "Tier III - Variants of uncertain significance",
    ],
    "absent": ["Not detected:", "The following were not found:", "PERTINENT NEGATIVES"],
}
NAMES = {
    "gene": ["Gene", "GENE", "Gene symbol"],
    "transcript": ["Transcript", "RefSeq"],
    "dna": ["cDNA", "HGVSc", "Nucleotide change"],
    "protein": ["Protein", "Amino acid change", "HGVSp"],
    "frequency": ["VAF", "Allele frequency", "VAF (%)"],
}
OTHERS = [
    ("Copy number alterations", ["MET\tAmplification\t12 copies", "MET amplification"], "MET Amplification"),
    ("Gene fusions", ["EML4::ALK", "EML4-ALK fusion", "EML4(13)-ALK(20)"], "EML4::ALK Fusion"),
    (
        "Biomarkers",
        ["MSI: Stable", "Microsatellite status\tMSS", "Microsatellite status\nStable"],
        "MSI Stable",
    ),
    ("Biomarkers", ["TMB 14,2 mut/Mb", "Tumor Mutational Burden: High (14 muts/Mb)"], "TMB High"),
    ("Immunohistochemistry", ["PD-L1 TPS 60%", "PD-L1 (22C3): positive, CPS 20"], "CD274 Expression"),
]
ASIDES = [
    [],
    [""],
    ["Patient: Vesna Quillfeather   DOB: 04.07.1951"],
    ["Specimen: core biopsy"],
    ["Page 1 of 2"],
    ["Technical information", "The kit covers BRAF, NRAS and KIT.", "Target regions", "MET exon 14"],
    ["Positive control: NRAS Q61K 5% detected"],
]


@st.composite
def sections(draw, state, changes):
    pick = lambda choices: draw(st.sampled_from(choices))  # noqa: E731
    optional = ["transcript", "dna", *["frequency"] * (state != "absent")]
    columns = ["protein", *draw(st.lists(st.sampled_from(optional), unique=True))]
    columns = ["gene", *draw(st.permutations(columns))]
    layout, decimal = pick(["\t", "   ", " | ", ";", " ", "bullets", "fields"]), pick(".,")
    names = [pick(NAMES[column]) for column in columns]
    lines, expected = [pick(HEADINGS[state])], set()
    if layout not in ("bullets", "fields") and (layout == ";" or draw(st.booleans())):
        lines.append(layout.join(names))
    for gene, transcript, dna, short, long in changes:
        tenths = draw(st.integers(1, 999))
        cells = {
            "gene": gene,
            "transcript": transcript,
            "dna": dna,
            "protein": pick([short, f"p.{short}", f"p.{long}", f"p.({long})"]),
            "frequency": f"{tenths // 10}{decimal}{tenths % 10}{pick(['%', ' %'])}",
        }
        row = [cells[column] for column in columns]
        if layout == "fields":
            lines += [f"{name}: {cell}" for name, cell in zip(names, row, strict=True)]
        else:
            lines.append(f"• {' '.join(row)}" if layout == "bullets" else layout.join(row))
        expected.add((f"{gene} {short}", state, tenths / 1000 if "frequency" in columns else None))
    return lines, expected


@st.composite
def reports(draw):
    states = {change: draw(st.sampled_from([*HEADINGS, None])) for change in CHANGES}
    parts = [
        draw(sections(state, changes))
        for state in HEADINGS
        if (changes := [change for change in CHANGES if states[change] == state])
    ]
    for heading, spellings, name in OTHERS:
        if draw(st.booleans()):
            parts.append(([heading, draw(st.sampled_from(spellings))], {(name, "present", None)}))
    lines = [
        line for part, _ in draw(st.permutations(parts)) for line in (*draw(st.sampled_from(ASIDES)), *part)
    ]
    return draw(st.sampled_from(["\n", "\r\n", "\r"])).join(lines), {
        each for _, results in parts for each in results
    }


@settings(derandomize=True, max_examples=200, deadline=None)
@given(reports())
def test_a_report_gives_back_what_it_was_made_from(made):
    text, expected = made
    report = laboratory.read_text([text])
    found = {
        (each.name, "uncertain" if each.reported_class == "uncertain" else each.status, each.allele_frequency)
        for each in report.alterations
    }
    assert (found, report.questions) == (expected, [])
    assert "Quillfeather" not in repr(report)


WORDS = [
    *"\t\n,;:()/+-[",
    "  ",
    " ",
    " ",
    "EGFR",
    "L858R",
    "no",
    "VUS",
    "4%",
    "and",
    "or",
    "HER2",
    "2+",
    "MSI",
    "zq",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_no_word_is_dropped_in_silence(words):
    text = "".join(words)
    shown = " ".join(each.text for each in laboratory.read_text([text]).lines)
    assert (
        all(word in shown for word in ("EGFR", "L858R", "HER2", "MSI", "zq") if word in text)
        or "withheld" in shown
    )
