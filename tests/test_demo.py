"""`make demo`, through the bundled models."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from support.board import readable

from evitier.library import Library


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_the_demo_starts_afresh_in_its_own_library_and_ends_with_a_signed_sheet(run, tmp_path):
    library, users = tmp_path / "library.sqlite", tmp_path / "users.sqlite"
    earlier = ("Fictional patient", "--disease", "melanoma", "--variant", "BRAF V600E")
    assert run("case", "add", *earlier, "--db", library).status == 0

    done = subprocess.run(
        ["make", "--old-file=install", "demo", f"BIN={sysconfig.get_path('scripts')}", f"DEMO={tmp_path}"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"EVITIER_DB": str(users)},
        capture_output=True,
        encoding="utf-8",
    )

    assert done.returncode == 0, done.stderr
    assert f"Open {tmp_path}/sheet.html" in done.stdout
    assert not users.exists()
    for name in ("sheet.html", "sheet.docx", "report.html"):
        text = readable((tmp_path / name).read_bytes())
        assert all(words in text for words in ("is invented", "signed by The fictional board", "ESCAT I-A"))
    report = json.loads(run("case", "report", "Fictional patient", "--json", "--db", library).out)
    assert [(row["title"], row["tier"], row["prior"]) for row in report["therapies"]][:5] == [
        ("Demotinib + parablitinib", "standard", False),
        ("Demotinib", "standard", False),
        ("Taletuzumab + pemetrexed", "standard", False),
        ("Legendinib", "avoid", False),
        ("Fablertinib", "avoid", True),
    ]
    assert [each["names"] for each in report["new_papers"]] == [["mythotinib"]]
    assert (report["sheet"]["draft"], report["changes"]) == (False, [])
    assert Library(library).find("99000105").assessment.study.result == "negative"
