"""One module for each game, under the game's name, with a `GAME`. A game needs none."""
