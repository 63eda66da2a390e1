"""Full-text search of the story: its terms, its index on each database, and who may find what."""
