"""Follows every outcome at once, in whole numbers. Start at `solver`."""
