"""A second, naive implementation of srd5, written from the rules alone, and random games to compare it with.

It shares no code with bloodied, so that a mistake would have to be made twice to go unseen.
"""
