"""Judging and questioning models: splits, metrics, paired comparison, probes and explanations."""
