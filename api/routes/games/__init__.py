"""One module for each game, under the game's name, with the `ADDRESSES` of its commands. A game needs none."""
