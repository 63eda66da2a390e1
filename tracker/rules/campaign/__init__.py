"""What every game shares: the roster, members, the clock, infections, rulings and the frame of a fight."""
