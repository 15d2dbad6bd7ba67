"""Life as clauses for a SAT solver, and the two questions that are asked that way."""
