"""The table: who is at it, whose turn it is, and the clock."""
