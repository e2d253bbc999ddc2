"""English rules, on Penn Treebank tags and the dependency labels of spaCy's pipelines."""
