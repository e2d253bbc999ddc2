"""Trained components. They are installed as `spacy_docre.pretrained`."""
