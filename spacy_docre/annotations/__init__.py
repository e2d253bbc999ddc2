"""Entities, relations and the word graph, and how a Doc stores them."""
