import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_a_wheel_holds_everything_and_labels_outside_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        sources = (path for path in (ROOT / "src").rglob("*.*") if path.suffix != ".pyc")
        assert {path.relative_to(ROOT / "src").as_posix() for path in sources} <= set(archive.namelist())
        licences = {
            Path(name).name: archive.read(name) for name in archive.namelist() if "/licenses/" in name
        }
    assert set(licences) == {"LICENSE", "NOTICE.md"}
    for credit in ("INDRA Developers", "Fast Data Science", "CC BY 4.0", "CIViC", "NICTA-PIBOSO"):
        assert credit in licences["NOTICE.md"].decode()

    script = "import evitier; evitier.label('A case report.').save('report.html'); print(evitier.__file__)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout.startswith(str(tmp_path)), done.stderr
    assert "A case report." in (tmp_path / "report.html").read_text(encoding="utf-8")
