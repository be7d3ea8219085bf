"""What is asked of the solver beyond one script. Each writes scripts of its own, and calls `solve`."""
