"""Makes a package's index from its releases. Their code is read, and never built or run."""
