"""A full forum on one server: many streams, many pages on one campaign, and visitors who ask for too much."""
