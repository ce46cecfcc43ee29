"""Event datasets that kloppy has loaded: Opta, Stats Perform, Wyscout v3, Sportec and others."""
