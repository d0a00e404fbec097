"""Whisper as a live engine."""
