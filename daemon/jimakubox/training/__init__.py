"""Rebuilds every trained file from a corpus folder."""
