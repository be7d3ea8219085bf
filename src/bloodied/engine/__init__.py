"""One creature: run a step of its rules, keep its timers, pause for a real die and resume."""
