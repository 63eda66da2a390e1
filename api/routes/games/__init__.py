"""A game may have a module here, under its name, with its commands' `ADDRESSES` and its `SHOWN` fields."""
