"""Installs one of spaCy's pipelines: with `spacy download`, or else from conda-forge."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path


def install(name: str) -> None:
    if importlib.util.find_spec(name) is not None:
        return
    download = [sys.executable, "-m", "spacy", "download", name]
    if subprocess.run(download, capture_output=True).returncode == 0:
        return
    if shutil.which("micromamba") is None:
        sys.exit(f"`spacy download {name}` failed. Check the network, or install micromamba.")
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder) / "pipeline"
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix)]
        subprocess.run(
            [*create, "-c", "conda-forge", "--no-deps", f"spacy-model-{name}"], check=True
        )
        for pattern in (name, f"{name}-*.dist-info"):
            # The outermost match: the package holds a folder with a name like its own.
            part = min(prefix.rglob(pattern), key=lambda path: len(path.parts))
            shutil.copytree(
                part, Path(sysconfig.get_path("purelib")) / part.name, dirs_exist_ok=True
            )


if __name__ == "__main__":
    install(sys.argv[1])
