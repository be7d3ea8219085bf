"""What the exact solver and the sampler both work with: numbered states, and a plan for each line."""
