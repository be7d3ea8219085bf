"""What is asked of the solver beyond one script. Each module builds programs of its own, and calls `solve`."""
