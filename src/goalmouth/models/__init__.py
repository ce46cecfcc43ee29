"""Model kinds behind one protocol, the model file and the shipped weights."""
