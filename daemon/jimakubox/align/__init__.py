"""Alignment by sound: merging what a person typed with what the recogniser heard."""
