"""Moderators and hosts who play lawfully to get one character bitten, and what the verdict says of each."""
