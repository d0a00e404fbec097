"""Live lecture captions for deaf and hard-of-hearing students."""
