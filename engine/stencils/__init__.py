"""Words and pictures as arrays of cells. Each file loads on first use."""
