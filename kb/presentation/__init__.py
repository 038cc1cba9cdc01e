"""A Diagnosis as data, labels and sections, once, for the page, the terminal and chat."""
