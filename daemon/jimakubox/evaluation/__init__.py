"""Measures of accuracy, delay and triage."""
