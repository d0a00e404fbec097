"""Whisper, converted to run on short, growing windows."""
