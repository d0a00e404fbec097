"""Model catalogue, download and conversion, and the small trained files that ship."""
