"""Posts what happens in a campaign to its Discord webhook."""
