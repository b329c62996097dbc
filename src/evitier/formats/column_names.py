"""What databases and reference managers call a paper's fields, as columns of a table or keys of JSON."""

import re
from collections.abc import Mapping
from functools import lru_cache

OWN_PREFIX = "evitier_"
"""Starts the name of a result column when the input has a column of the plain name."""

Found = Mapping[str, tuple[str, ...]]
"""For each field, the columns that may hold it, the likeliest first."""

# In order of preference. Letter case and punctuation do not count; dots are here for the reader.
_NAMES = {
    "abstract": "abstract abstracts abstractnote abstracttext articleabstract paperabstract studyabstract "
    "ab n2 notesabstract abstract_inverted_index dc:description QUALIFIED text summary",
    "title": "title titles articletitle documenttitle papertitle studytitle primarytitle titleprimary "
    "itemtitle ti t1 dc:title QUALIFIED display_name",
    "id": "id recordid paperid articleid documentid docid key",
    "pmid": "pmid pmids pubmedid medlinepmid pubmed pubmedidentifier pm ids.pmid externalids.pubmed "
    "external_ids.pmid articleids.pubmed identifiers.pmid",
    "doi": "doi di do doilink digitalobjectidentifier prism:doi ids.doi externalids.doi articleids.doi "
    "identifiers.doi",
    "year": "year publicationyear pubyear publishedyear yearpublished yearofpublication py yr issued "
    "publicationdate dateofpublication datepublished pubdate prism:coverdate date published",
    "journal": "journal journalbook journaltitle journalname fulljournalname sourcetitle publicationtitle "
    "container-title periodicalfull primary_location.source.display_name host_venue.display_name "
    "source_display_name journalinfo.journal.title prism:publicationname venue publicationvenue jn jf "
    "periodicalabbrev booktitle",
    "source": "so source",
    "authors": "authors author authornames authorfullnames authorsprimary au authorlist.author "
    "authorstring authorships.author.display_name authorships.raw_author_name creators firstauthors "
    "dc:creator",
    "publication_types": "publicationtypes documenttype dt publicationtype pubtypelist.pubtype pubtype "
    "subtypedescription referencetype",
    "retracted": "retracted isretracted",
    "link": "url link links externalurl sourceurls",
    "notes": "extra note",
    "accession": "ui uniqueidentifier accessionnumber an ut utuniquewosid external_id",
    "database": "database db nameofdatabase databaseprovider",
}
MAIN_FIELDS = frozenset(_NAMES) - {"accession", "database"}
# A vendor, known by any of some columns, and what it means by names that others use differently.
_DIALECTS: tuple[tuple[str, dict[str, str | None]], ...] = (
    ("ut", {"id": None, "af": "authors"}),  # Web of Science, whose ID is Keywords Plus
    ("ui orn", {"pt": "publication_types"}),  # Ovid
    ("issued containertitle", {"type": "publication_types", "source": None}),  # CSL, Crossref
    ("authorstring externalid", {"source": "database"}),  # Europe PMC
    (  # OpenAlex, Dimensions, BibTeX
        "displayname authorships abstractinvertedindex isretracted timescited uniqueid",
        {"type": "publication_types"},
    ),
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ENGLISH = frozenset({"english", "eng", "en"})
_OF_A_TITLE = _ENGLISH | {"title", "original", "translated", "full", "main", "clean", "of", "the", "article"}
_ABOUT_AN_ABSTRACT = frozenset(
    "id url link has is no number count length words language source type status available screening decision"
    " reason comment comments notes review reviewer inverted graphical".split()
)


def simplified(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


_MEANINGS = {
    simplified(name): (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate([OWN_PREFIX + names.split()[0], *names.split()])
    if name != "QUALIFIED"
}


@lru_cache(maxsize=256)
def recognise(
    names: tuple[str, ...], abstract_column: str | None = None, title_column: str | None = None
) -> Found:
    """The fields that `names` hold. A column that the user names takes the place of all others."""
    keys = {name: simplified(name) for name in names}
    meanings: dict[str, tuple[str, float] | None] = dict(_MEANINGS)
    for signs, own in _DIALECTS:
        if not set(signs.split()).isdisjoint(keys.values()):
            meanings |= {key: (field, 99) if field else None for key, field in own.items()}
    known = [
        (meaning, name) for name, key in keys.items() if (meaning := meanings.get(key) or _qualified(name))
    ]
    chosen = {
        field: wanted if wanted in keys else next((n for n in keys if keys[n] == simplified(wanted)), None)
        for field, wanted in (("abstract", abstract_column), ("title", title_column))
        if wanted is not None
    }
    found: dict[str, list[str]] = {field: [name] for field, name in chosen.items() if name is not None}
    for (field, _), name in sorted(known, key=lambda pair: pair[0][1]):
        if field not in chosen and name not in chosen.values():
            found.setdefault(field, []).append(name)
    # Beside a journal's own column, "Source" names the database or cites the paper.
    if "journal" in found:
        found.pop("source", None)
    return {field: tuple(columns) for field, columns in found.items()}


def is_vague(name: str) -> bool:
    """Whether a column that is taken for the abstract may as well hold any other text."""
    return simplified(name) in ("text", "summary")


def is_as_likely(name: str, other: str) -> bool:
    """Whether nothing in their names makes one of two columns likelier to hold the abstract."""
    return is_guess(name) and is_guess(other) and _qualified(name) == _qualified(other)


def is_guess(name: str) -> bool:
    """Whether a column is known only by a word in its name."""
    return simplified(name) not in _MEANINGS


def _qualified(name: str) -> tuple[str, float] | None:
    """The meaning of a name such as "Abstract (English)"."""
    words = {word.lower() for word in _WORD.findall(name)}
    if "abstract" in words and len(words) <= 4 and words.isdisjoint(_ABOUT_AN_ABSTRACT):
        field = "abstract"
    elif "title" in words and words <= _OF_A_TITLE:
        field = "title"
    else:
        return None
    return field, _NAMES[field].split().index("QUALIFIED") + (1 if words & _ENGLISH else 1.5)
