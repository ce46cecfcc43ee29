"""StatsBomb: raw events, open-data clones and the download."""
