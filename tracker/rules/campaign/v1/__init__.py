"""Version 1. Frozen once released: a change to the events that it emits is a new version."""
