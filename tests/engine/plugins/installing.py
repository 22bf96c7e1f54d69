"""Puts ruleset packages where Python will find them: the manual's example by pip, and made-up ones by hand."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT

EXAMPLE = ROOT / "docs" / "examples" / "lamplight"


def install_example(scratch: Path) -> Path:
    """Install Lamplight under `scratch`, offline, and return the folder to put on Python's path."""
    source, target = scratch / "lamplight-source", scratch / "lamplight-installed"
    shutil.copytree(EXAMPLE, source, ignore=shutil.ignore_patterns("build", "*.egg-info", "__pycache__"))
    flags = [
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--no-cache-dir",
        "--disable-pip-version-check",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "pip", "install", *flags, "--target", target, source],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return target


def write_package(folder: Path, name: str, source: str, package: str = "") -> str:
    """Write a package that registers its `RULESET` as `name`, and return the name of its module."""
    package = package or f"game-{name}"
    module = package.replace("-", "_")
    records = folder / f"{module}-1.0.dist-info"
    records.mkdir(parents=True)
    (records / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (records / "entry_points.txt").write_text(f"[tableside.rulesets]\n{name} = {module}:RULESET\n")
    (folder / f"{module}.py").write_text(source, encoding="utf-8")
    return module


def with_path(folder: Path) -> dict[str, str]:
    """Return the environment for a process that should find the packages in `folder`."""
    return {**os.environ, "PYTHONPATH": str(folder)}
