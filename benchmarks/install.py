"""Installs the last commit as a wheel and from a git URL, and times a new process in each.

python benchmarks/install.py
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
FIRST_RESULT = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("doc_relations")
print(nlp("Mira Okonde was born in Lagos. She later founded Talvex.")._.relations[0])
"""


def run(*command: object, folder: Path) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout.strip()


def main(folder: Path) -> None:
    run("git", "clone", CHECKOUT, "clone", folder=folder)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", "dist", "clone", folder=folder)
    (wheel,) = (folder / "dist").glob("*.whl")
    print(f"Wheel: {wheel.stat().st_size / 1e6:.1f} MB")

    run(sys.executable, "-m", "venv", "venv", folder=folder)
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "install", "torch==2.13.0", folder=folder)
    for name, source in (("wheel", wheel), ("git URL", f"git+{CHECKOUT.as_uri()}")):
        run(python, "-m", "pip", "install", source, folder=folder)
        seconds = []
        for _ in range(5):
            start = time.perf_counter()
            result = run(python, "-c", FIRST_RESULT, folder=folder)
            seconds.append(time.perf_counter() - start)
        print(f"From the {name}: {result} in {statistics.median(seconds):.1f} s (median of 5)")
        run(python, "-m", "pip", "uninstall", "--yes", "spacy-docre", folder=folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
