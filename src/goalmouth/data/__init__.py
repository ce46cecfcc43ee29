"""The shot table, pitch coordinates and the `Dataset` that every other part works on."""
