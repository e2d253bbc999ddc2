"""The steps of `project.yml` that stand before and after `spacy train`."""
