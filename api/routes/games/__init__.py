"""One module for each game, under the game's name, with its commands' `ADDRESSES` and its `SHOWN` fields. It needs none."""
