"""A witness: follows a campaign from outside, trusting nothing that the campaign's key has not signed."""
