"""The `spacy-docre` command."""
