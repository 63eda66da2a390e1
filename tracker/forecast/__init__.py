"""The odds of a fight, from playing the real rules many times. Standard library only, and for any rule set.

It rolls dice of its own from a fixed seed, so it gives the same answer every time and knows nothing of a fight's dice.
"""
