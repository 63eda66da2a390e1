"""The witness, which follows a campaign from outside and trusts only what the campaign's key has signed."""
