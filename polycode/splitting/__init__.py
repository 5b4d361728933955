"""Which rows belong together, and which are held out. Every fold in polycode comes from here."""
