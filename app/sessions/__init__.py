"""Live sessions: commands, history, the clock and the people watching. No Flask here."""
