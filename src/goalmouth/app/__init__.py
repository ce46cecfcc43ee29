"""The local pages: the explorer, where shots are rearranged, and the tagger, where they are logged."""
