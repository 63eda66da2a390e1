"""The d20 rules: two sides take turns, and a test is a d20 at or under a number."""
