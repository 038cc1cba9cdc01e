"""Import and export of case files."""
