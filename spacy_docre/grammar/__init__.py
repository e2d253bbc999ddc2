"""Clause and triple rules: a shared core, English and Chinese."""
