"""Finished posts for a forum or a chat. They are for the whole group, so they are told as to a stranger."""
