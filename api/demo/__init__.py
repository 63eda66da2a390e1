"""Sample campaigns, really played through the commands with real sealed dice, so no two demos are alike."""
