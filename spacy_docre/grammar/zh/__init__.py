"""Chinese rules, on Chinese Treebank tags and the dependency labels of spaCy's pipelines."""
