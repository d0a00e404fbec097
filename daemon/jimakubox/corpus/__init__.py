"""Recordings with transcripts, for training and measuring."""
