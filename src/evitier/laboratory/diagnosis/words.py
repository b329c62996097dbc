"""The disease that a diagnosis describes in its own words: `carcinoma of the ovary, clear cell type`.

Names are compared as sets of words, in which an organ is spelt with `@`, as in `@stomach cancer`.
"""

import re
from collections import Counter
from difflib import get_close_matches
from functools import cache, lru_cache

from evitier import lexicon
from evitier.laboratory.statements.tokens import SUBJECTS, kinds_in
from evitier.lexicon.concepts import Concept
from evitier.lexicon.diseases import groups_of, is_carcinoma, is_general
from evitier.text.normalise import plain

_SPREAD = r"(?:metastas[ei]s|mets?|carcinomatosis|involvement|spread|recurrence)"
_COURSE = re.compile(
    rf"""\b(?:metastatic|metastas[ei]s|metastasi[sz]ed|mets|spread)\ (?:to|in)\b[^;()]*
    | \bwith\ (?:(?!with\b)[\w,/-]+\ ){{0,8}}{_SPREAD}\b
    | (?<=[,;(])\ ?(?:[\w/-]+\ ){{1,3}}{_SPREAD}\b
    | ^(?:[\w-]+\ ){{0,3}}{_SPREAD}\ (?:of|from)\b
    | (?<=\w)[\ ,;]+(?:s/p|status\ post|after|following|prior|previously|treated|progress(?:ed|ing|ion)
        |failed|(?:resistant|refractory)\ to|post[\ -](?!transplant|polycyth|essential))\b.*
    | \b(?:FIGO|AJCC|ISS|Ann\ Arbor|BCLC)?\ ?stage\ (?:[0-4]|I{{1,3}}V?|[A-D])[a-c]?\d?\b
    | \bFIGO(?!\ grade)\ \w+
    | \b(?-i:[ycpr]{{0,2}}T[0-4x][a-d]?\ ?[cp]?N[0-3x][a-c]?(?:\ ?[cp]?M[01x][a-c]?)?|[cp]?M1[a-d])\b
    | \b(?:Child-Pugh|Siewert|BCLC|Breslow)(?:\ type)?\ [\w.]+ | \bp16[\ -]?(?:positive|negative|[+-])
    | \(NOS\) | \bGleason(?:\ score)?[\d\ +=()]+ | \b(?:ECOG|Ki-?67)[\d\ <>=%]+
    | \b(?:extensive|limited|early|late)[\ -]stage
    | \b(?:in\ )?(?:chronic|accelerated|blast)[\ -](?:phase|crisis)
    | \b(?:platinum|hormone|castration|radioiodine|RAI|endocrine|chemo\w*|\w+nib|TKI)[\ -](?:sensitive|naive)
    | \b(?:platinum|radioiodine|RAI|endocrine|chemo\w*|\w+nib|TKI)[\ -](?:resistant|refractory)
    | \b(?:(?:locally\ )?advanced|(?:oligo|non-?)?metastatic|recurrent(?!\ genetic)|relapsed|r/r
        |(?:first|second|third|later)[\ -]line|(?:un|borderline\ )?resectable|resected|inoperable
        |newly\ diagnosed|de\ novo|progressive|pretreated|untreated|treatment-naive)\b(?:/|\ or\ )?""",
    re.IGNORECASE | re.VERBOSE,
)
_METASTATIC = re.compile(r"metastatic|stage (?:IV|4)", re.IGNORECASE)
_SHORTHAND = {
    r"adenoca|adeno": "adenocarcinoma",
    r"ca|malignancy": "cancer",
    r"scc|sqcc": "squamous carcinoma",
    r"net": "neuroendocrine tumor",
    r"nec": "neuroendocrine carcinoma",
    r"neoplasm": "tumor",
    r"sigmoid|(?:hepatic|splenic) flexure": "colon",
    r"rectosigmoid": "colorectal",
    r"hgs": "high grade serous",
    r"type [12i]+": "",
    r"gcb": "germinal center b",
    r"abc": "activated b",
    r"mammary analog(?:ue)?|not otherwise specified|(?:of )?no special type": "",
    r"(?:cns )?(?:who )?grade (?:4|iv)": "grade4",
    r"(?:cns )?(?:who )?grade (?:3|iii)[ab]?|g3": "grade3",
    r"(?:cns )?(?:who )?grade (?:2|ii)|g2": "grade2",
    r"(?:cns )?(?:who )?grade (?:1|i)|g1": "grade1",
}
_ANY_SHORTHAND = re.compile(rf"\b(?:{'|'.join(f'({each})' for each in _SHORTHAND)})\b")
_ABBREVIATION = re.compile(r"\b(?:[BT]-)?[a-z]{0,2}[A-Z]{3,}\b|(?i:\b(?:nsclc|sclc|crc|rcc|aml)\b)")
_PAIR = re.compile(r"\b(non|high|low(?= grade)|in(?= situ)) ")
_BRITISH = re.compile(r"[ao](?=e[mdscn])|(?<=tumo)u")
_CHANGES_DISEASE = re.compile(r"^@|^transform|(?:oma|emia|cancer|tumor|syndrome)$")
_STOP_WORDS = frozenset("a an the of in s with type subtype variant histology nos nst cell features".split())
_SHORT_WORD = 3
_ANY_TUMOR = frozenset({"cancer", "carcinoma", "tumor", "malignant"})
_MODIFIERS = """
    primary invasive infiltrating noninvasive muscle nonmuscle refractory early localized localised residual
    poorly moderately well differentiated highgrade lowgrade intermediate grade grade1 grade2 grade3 grade4
    highrisk low standard favorable adverse risk left right bilateral sided upper middle lower lobe distal
    proximal head body tail ascending descending transverse antrum multifocal
    back trunk arm leg calf thigh scalp shoulder foot extremity femur tibia pelvis retroperitoneum frontal
    temporal parietal adult childhood pediatric sporadic hereditary familial germline secondary
    classic classical conventional acinar ductal lepidic luminal b
    base heel hand face figo cohesive igg iga kappa lambda
    keratinizing nonkeratinizing nodular superficial spreading origin diagnosis patient disease"""


def without_course(diagnosis: str) -> str:
    """Without its stage, its spread and its treatment, whose organs and drugs are no part of the name."""
    if _METASTATIC.search(diagnosis):
        diagnosis = re.sub(r"\(([^()]*)\)", lambda found: "" if _are_sites(found[1]) else found[0], diagnosis)
    return " ".join(_COURSE.sub(" ", plain(diagnosis).replace("&", " and ")).split())


def _are_sites(text: str) -> bool:
    """Whether it lists several organs. One alone may be where the cancer arose."""
    organs = _words(text) - {"and"}
    return len(organs) > 1 and all(word.startswith("@") for word in organs)


def best_disease(description: str) -> tuple[Concept | None, Concept | None]:
    """The disease whose names and whose groups' names explain every word; else None, and the nearest."""
    typed, optional = _spelt_out(description), _ANY_TUMOR | _words(_MODIFIERS)
    named: dict[Concept, frozenset[str]] = {}
    for words, disease in _names():
        if words <= typed | _ANY_TUMOR:
            named[disease] = named.get(disease, frozenset()) | (words & typed)
    explained = {
        disease: words.union(*(named.get(group, ()) for group in groups_of(disease)))
        for disease, words in named.items()
        if words - optional
    }

    def is_complete(disease: Concept) -> bool:
        left = typed - explained[disease] - optional
        return all(word.startswith("@") and _is_site_independent(disease) for word in left)

    def rank(disease: Concept) -> tuple[bool, int, bool, int, str]:
        is_known = lexicon.load().is_well_known(disease)
        return is_complete(disease), len(explained[disease]), is_known, -len(groups_of(disease)), disease.name

    best = max(explained, key=rank, default=None)
    return (best, None) if best and is_complete(best) else (None, best)


def is_remark(clause: str, disease: Concept) -> bool:
    """Whether a clause, such as `never-smoker` or `tall cell variant`, leaves this the patient's disease."""
    words = _spelt_out(clause) - _words(_MODIFIERS)
    if kinds_in(clause) & {*SUBJECTS, "doubt", "result"}:
        return False
    if any(
        _CHANGES_DISEASE.search(word) and (word[0] != "@" or not _is_site_independent(disease))
        for word in words
    ):
        return False
    words, own = frozenset(word for word in words if word[0] != "@"), _words(disease.name) | _ANY_TUMOR
    organs = {word for word in own if word[0] == "@"}
    subtypes = {name for name, other in _names() if disease in groups_of(other)}
    # With `small cell`, lung adenocarcinoma names another disease of the lung.
    others = (name for name, _ in _names() if name & organs and name not in subtypes)
    if any(name & words and name <= own | words for name in others):
        return False
    known = {word.removeprefix("@").split()[0] for name in subtypes for word in name}
    return not any(_is_misspelt(word, known) for word in words - known if len(word) > _SHORT_WORD)


def _is_misspelt(word: str, known: set[str]) -> bool:
    """Whether it is a known word with letters swapped, or with one added, dropped or changed."""
    letters, alike = Counter(word), map(Counter, get_close_matches(word, known, 3, 0.8))
    return any(max((letters - each).total(), (each - letters).total()) <= 1 for each in alike)


def _is_site_independent(disease: Concept) -> bool:
    """A sarcoma or a lymphoma is the same disease wherever it arises."""
    return not (is_carcinoma(disease) or is_general(disease) or disease.name.endswith(" cancer"))


def _spelt_out(description: str) -> frozenset[str]:
    """Its words, with those that an abbreviation such as NSCLC stands for."""
    known = lexicon.load()

    def in_full(word: re.Match[str]) -> str:
        disease = known.find(word[0], "disease") or (known.coded(word[0]) if len(word[0]) > 3 else None)
        return disease.name if disease and word[0].lower() not in _MODIFIERS.split() else word[0]

    return _words(_ABBREVIATION.sub(in_full, description))


@cache
def _names() -> list[tuple[frozenset[str], Concept]]:
    known = lexicon.load()
    return [
        (_words(name), disease)
        for disease in known.concepts("disease")
        for name in known.synonyms(disease)
        if name[1:] != name[1:].upper()
    ]


def _words(text: str) -> frozenset[str]:
    text = _ANY_SHORTHAND.sub(_in_full, " ".join(re.findall(r"[a-z0-9]+", text.lower())))
    return frozenset(_word(each) for each in _PAIR.sub(r"\1", text).split() if each not in _STOP_WORDS)


def _in_full(found: re.Match[str]) -> str:
    return list(_SHORTHAND.values())[(found.lastindex or 1) - 1]


@lru_cache(maxsize=1 << 13)
def _word(word: str) -> str:
    """One spelling for each; `gastric` and `stomach` are both the organ `@stomach cancer`."""
    word = re.sub(r"(oma|tumor|cancer|emia)s$", r"\1", _BRITISH.sub("", word))
    organ = None if word in _ANY_TUMOR else lexicon.load().find(f"{word} cancer", "disease")
    return f"@{organ.name}" if organ and organ.name.endswith(" cancer") else word
