"""Sorts phrases into those to show, those to drop and those for the editor."""
