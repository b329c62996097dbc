import pytest

from evitier.domain.civic_values import COLUMNS
from evitier.errors import InputError
from evitier.knowledge.civic.table import read_evidence

HEADER = b"citation_id\tsource_type\tevidence_level\tevidence_statement\n"


def read(tmp_path, content):
    (tmp_path / "evidence.tsv").write_bytes(content)
    return list(read_evidence(tmp_path / "evidence.tsv"))


@pytest.mark.parametrize(
    ("cell", "statement"),
    [('"An open quote', '"An open quote'), ('"a" or "b"', '"a" or "b"'), ('"A ""b"" c"', 'A "b" c')],
)
def test_a_quote_never_swallows_the_next_row(tmp_path, cell, statement):
    first, second = read(
        tmp_path, b"\xef\xbb\xbf" + HEADER + f"1\tPubMed\tB\t{cell}\r\n\n2\tASH\tc\t\n".encode()
    )
    assert (first.pmid, first.statement, second.pmid, second.level) == ("1", statement, None, "C")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1: there is no column citation_id"),
        (HEADER + b"1\tPubMed\n", "line 2: the row has 2 cells"),
        (HEADER + b"1\tPubMed\tF\t\n", "line 2: 'F' is no evidence level"),
    ],
)
def test_a_broken_table_is_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("cp1252"),
        lambda text: text.encode("utf-16"),
        lambda text: ("A fictional snapshot\n\n" + text.replace("citation_id", "Citation ID")).encode(),
        lambda text: ('"' + text.strip().replace("\t", '"\t"').replace("\n", '"\n"') + '"').encode(),
    ],
)
def test_a_table_that_was_saved_again_reads_the_same(tmp_path, saved):
    [item] = read(tmp_path, saved(HEADER.decode() + "1\tPubMed\tB\tIn naïve cells\n"))
    assert (item.pmid, item.level, item.statement) == ("1", "B", "In naïve cells")


def test_the_real_table_is_read_whole(real_data):
    path = real_data / "civic/evidence.tsv"
    header, *lines = path.read_bytes().splitlines()
    assert tuple(header.decode().split("\t")) == COLUMNS
    assert len(list(read_evidence(path))) == len(lines)
