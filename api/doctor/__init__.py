"""The checks of `reckon doctor`. None of them changes anything."""
