"""Posts for a forum or a chat. The whole group reads them, so they hold no secrets."""
