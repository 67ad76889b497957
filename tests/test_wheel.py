import subprocess
import sys
import zipfile
from pathlib import Path

from tests.articles import EXAMPLES
from tests.stack import Stack, clean_environment

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_small_and_works_away_from_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 40_000_000
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    metadata = next(site.glob("*.dist-info/METADATA")).read_text().splitlines()
    needs = [line for line in metadata if line.startswith("Requires-Dist") and "extra" not in line]
    assert not [line for line in needs if "torch" in line or "stanza" in line]

    # The path comes before the editable install, and the compiled code can't be left beside the source.
    places = {"PYTHONPATH": str(site), "NUMBA_CACHE_DIR": str(tmp_path / "compiled")}
    options = {"cwd": tmp_path, "env": clean_environment() | places, "capture_output": True, "encoding": "utf-8"}
    origin = subprocess.run([sys.executable, "-c", "import mustalah; print(mustalah.__file__)"], **options)
    assert origin.stdout.startswith(str(site))
    extract = [sys.executable, "-m", "mustalah_services.cli", "extract", EXAMPLES / "article.txt"]
    first, second = subprocess.run(extract, **options), subprocess.run(extract, **options)
    assert "الطاقة المتجددة" in first.stdout
    assert "Compiling" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")
    with Stack(tmp_path, environment=places) as stack:
        [result] = stack.add([(EXAMPLES / "article.txt").read_text()], "wheel")
        assert result.keyphrases[0].text in first.stdout
        assert stack.http.get("/").is_success
