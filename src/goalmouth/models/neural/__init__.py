"""Neural networks, each written once: PyTorch trains it and NumPy scores it."""
