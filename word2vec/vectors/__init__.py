"""Trained vectors: the questions to ask of them, and their files."""
