"""Speech recognition: audio in, timed words with confidence out."""
