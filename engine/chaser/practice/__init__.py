"""One scene to learn by, played alone under the real rules."""
