"""Lines that give a paper's authors, their addresses and the like."""

import re

from evitier.text.headings import NOTICE
from evitier.text.normalise import plain

_AFFILIATION = re.compile(
    r"(?i)\b(?:department|universit|institut|hospital\b|school of|division of|cent(?:er|re)\b|laborator)|@"
)
_NOTE = re.compile(
    r"(?i:key ?words|citation|(?:to |please )?cite this|a ?r ?t ?i ?c ?l ?e ?i ?n ?f ?o)\b|\([\d#*†]\) ?[A-Z]"
)
_MARKS = re.compile(r"\([^()]*\)|[\^\d*†‡§¶#]+|\b(?:M\.?D|P[hH]\.?D|M\.?Sc?|B\.?Sc?|MPH|MBBS|FRCP|Jr)\b\.?")
_NAME = re.compile(r"(?:(?:[A-Z][\w.'-]*|van|von|der?|den|del|da|di|la|le) ){1,4}[A-Z][\w.'-]*")
_NO_NAME = re.compile(
    r"(?i)\b(?:of|in|with|for|the|to|cancers?|tumou?rs?|\w+(?:omas?|emia|tions?|apy|ology|ib|mab))\b"
)


def is_byline(text: str) -> bool:
    """Whether `text` names authors."""
    text = re.sub(r"^(?:B[yY]|Authors?:) ", "", text[:300])
    pieces = re.split(r"[,;&·•|]|\b(?:and|AND)\b|\bet al\b", _MARKS.sub("", plain(text)))
    pieces = [piece for each in pieces if (piece := " ".join(each.split()).strip("."))]
    names = [piece for piece in pieces if _NAME.fullmatch(piece) and not _NO_NAME.search(piece)]
    is_marked = len(names) > 1 or bool(re.search(r"\b[A-Z]\.|[a-z],?(?:\^\d|\(\d|\*| M\.?D\b)", text))
    return bool(names) and names[0] == pieces[0] and is_marked and len(names) >= 0.6 * len(pieces)


def is_about_paper(text: str) -> bool:
    """Whether it gives authors, their addresses, keywords or copyright, and none of the paper's own prose."""
    words = text.split()
    is_address = _AFFILIATION.search(text) and sum(map(str.islower, words)) < 0.45 * len(words)
    return bool(
        is_address or is_byline(text) or _NOTE.match(text) or (len(words) < 30 and NOTICE.search(text))
    )
