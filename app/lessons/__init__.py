"""Steps and their tasks, and the lessons and puzzles that are made of them."""
