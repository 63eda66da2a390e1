"""The game, its log and its proofs: everything but how they are shown."""
