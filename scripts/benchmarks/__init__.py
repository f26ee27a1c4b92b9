"""Measurements beside gensim, TensorFlow and PyTorch: `python scripts/benchmarks/NAME.py`."""
