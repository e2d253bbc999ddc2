"""Ships components/ as spacy_docre.pretrained. Everything else is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["spacy_docre*"]), "spacy_docre.pretrained"],
    package_dir={"spacy_docre.pretrained": "components"},
    package_data={
        "spacy_docre": ["py.typed"],
        "spacy_docre.formats": ["*.json"],
        "spacy_docre.viewer": ["static/*", "vendor/*"],
        "spacy_docre.pretrained": ["*/*.json", "*/*.md", "*/*.onnx", "*/*.safetensors"],
    },
    include_package_data=False,
)
