"""Genes from HGNC, with protein names from MeSH and families from FamPlex."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from evitier.lexicon.concepts import Concept
from evitier.lexicon.definitions import names_protein
from evitier.lexicon.index import NameTrust
from lexicon_sources.draft import Draft
from lexicon_sources.packages import Packages, listed, listed_words

_LOCUS_TYPES = re.compile(
    "gene with protein product|RNA, (?:micro|long non-coding|misc)|(?:immunoglobulin|T cell receptor) gene"
    "|complex locus constituent"
)
# Placeholders and clone names that no abstract uses.
_PLACEHOLDER = re.compile(r"(?:FLJ|MGC|DKFZ|LOC|NCRNA|[bd][AJ]\d|RP\d+-|OTTHUM|PRO\d{4}|HSPC\d|TCONS|XLOC).*")
# Without its hyphen, the second locus of miR-9 would be read for miR-92.
_OBSCURE_RNA = re.compile(r".*-(?:AS\d*|IT\d|DT|OT\d)|LINC\d+|MIR\d+-[2-9]")
_MOST_WORDS = 6


def add_genes(draft: Draft, packages: Packages) -> None:
    header, *table = packages.rows("hgnc_entries.tsv")
    rows = [dict(zip(header, row, strict=True)) for row in table]
    rows = [row for row in rows if row["Status"] == "Approved" and _LOCUS_TYPES.fullmatch(row["Locus type"])]
    well_known = set(listed_words("cancer_genes"))
    # An alias that several genes share goes to a cancer gene, or else to the one that was named first.
    rows.sort(key=lambda row: (row["Approved symbol"] not in well_known, int(row["HGNC ID"][5:])))
    rows = [row for row in rows if not _OBSCURE_RNA.fullmatch(row["Approved symbol"])]
    genes = {
        row["Approved symbol"]: draft.concept(Concept(row["HGNC ID"], "gene", row["Approved symbol"]))
        for row in rows
    }
    draft.groups["well_known"] += [genes[symbol] for symbol in well_known]
    for symbol, *names in listed("genes"):
        draft.name(genes[symbol], names)
    for name, members, *names in listed("gene_families"):
        family = draft.concept(Concept(None, "gene", name))
        draft.name(family, names)
        draft.pairs["parts"] += [(family, genes[member]) for member in members.split()]
    _add_families(draft, packages, genes)
    for column in ("Previous symbols", "Alias symbols"):
        for row in rows:
            gene = genes[row["Approved symbol"]]
            aliases = (alias for alias in row[column].split(", ") if not _PLACEHOLDER.fullmatch(alias))
            draft.name(gene, _own_names([*_full_names(row["Approved name"]), *aliases], gene, draft))
    for symbol, names in _protein_names(packages):
        for name in _own_names(names, genes[symbol], draft) if symbol in genes else ():
            # MeSH's symbols are often one paper's, and cell lines and methods are spelt like them.
            is_symbol = " " not in name and len(name) < 7 and not name[1:].islower()
            draft.name(genes[symbol], [name], at_best=NameTrust.DOUBTFUL if is_symbol else NameTrust.NAME)


def _own_names(names: Iterable[str], gene: Concept, draft: Draft) -> Iterator[str]:
    """Not `MET kinase`, which would hide the word after the symbol, nor `NPM-ALK`, which is two genes."""
    for name in filter(_is_usable, names):
        parts = re.split("[ /-]", name)
        symbols = [found for part in parts if part.isupper() and (found := draft.find("gene", part))]
        is_elaborated = len(parts) > 1 and parts[0] == gene.name and parts[1].islower()
        if not is_elaborated and not (
            len(parts) == 2 and min(map(len, parts)) > 2 and len(set(symbols)) == 2
        ):
            yield name


def _full_names(name: str) -> list[str]:
    name = re.sub(r" \(.*\)$", "", name)
    if micro := re.fullmatch(r"microRNA (\d+[a-z]?|let-7[a-z])(?:-1)?", name):
        return [f"microRNA-{micro[1]}", micro[1] if "let" in name else f"miR-{micro[1]}"]
    return [name]


def _is_usable(name: str) -> bool:
    return len(name.split()) <= _MOST_WORDS and ", " not in name and "(" not in name


def _protein_names(packages: Packages) -> Iterator[tuple[str, list[str]]]:
    """Symbols with other names of their proteins."""
    for _, code, _, source, _, symbol in packages.rows("mesh_mappings.tsv"):
        if source == "HGNC" and code in packages.descriptors:
            yield symbol, [_shortened(name) for name in packages.descriptors[code].names]
    for text, *references in packages.rows("grounding/grounding_map.csv"):
        if references[0] == "HGNC":
            yield references[1], [text]
    for record in packages.supplements.values():
        if record.names[0].endswith(" protein, human"):
            symbol, *names = [_shortened(name.removesuffix(", human")) for name in record.names]
            yield symbol, names


def _shortened(name: str) -> str:
    """Without the word protein, unless ordinary words would be left: `docking protein`."""
    rest = re.sub(" [Pp]rotein$", "", name)
    return rest if re.search(r"\w[A-Z]\S*$|\d\w?$|in$", rest) or names_protein(rest.lower()) else name


def _add_families(draft: Draft, packages: Packages, genes: dict[str, Concept]) -> None:
    members, names = defaultdict(list), defaultdict(list)
    for _, member, _, _, family in packages.rows("famplex/relations.csv"):
        members[family].append(member)
    for text, source, family, *_ in packages.rows("famplex/grounding_map.csv"):
        if source == "FPLX" and _is_usable(text):
            names[family].append(text)

    def genes_of(family: str) -> list[Concept]:
        return [g for each in members[family] for g in ([genes[each]] if each in genes else genes_of(each))]

    for code, texts in names.items():
        name = code.removesuffix("_family").replace("_", " ")
        if draft.refuses("gene", name):
            continue
        if not (concept := draft.find("gene", name)):
            concept = draft.concept(Concept(None, "gene", name))
            draft.pairs["parts"] += [(concept, gene) for gene in dict.fromkeys(genes_of(code))]
        if concept.id is None:
            draft.name(concept, _own_names(texts, concept, draft))
