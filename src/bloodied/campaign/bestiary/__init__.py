"""Looking monsters up: those that the systems ship, and a campaign's own templates."""
