"""The wheel, installed away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import zipfile

from tests.support import PATIENCE, ROOT
from tests.tui.terminals import Pty


def test_the_wheel_has_every_file_and_opens_the_starter(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for folder in ("engine", "tui", "tableside", "campaigns"):
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", "*.history")
        )
    wanted = {str(path.relative_to(source)) for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", *offline, source],
        check=True,
        capture_output=True,
        timeout=4 * PATIENCE,
    )

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted <= {name.replace("tableside/campaigns/", "campaigns/") for name in wheel.namelist()}
        wheel.extractall(installed)
    # With -S, the checkout's editable install is out of reach, and only its dependencies are put back.
    path = f"{installed}:{sysconfig.get_path('purelib')}"
    terminal = Pty("-S", "-c", "import tui.start; tui.start.main()", program=sys.executable, PYTHONPATH=path)
    try:
        terminal.shows("The Salt Road", "[Tavern Tales]").press("f3").shows("The Bell Thief")
    finally:
        terminal.close()
