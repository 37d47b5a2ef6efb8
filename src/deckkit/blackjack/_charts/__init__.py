"""Strategy charts, and reading and writing them."""
