"""Records what ran when, for trace files and the timeline page."""
