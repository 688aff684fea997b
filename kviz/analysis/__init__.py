"""Questions about whole runs: which start, which k, and how good is the result."""
