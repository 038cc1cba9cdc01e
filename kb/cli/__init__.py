"""What the commands do in a terminal. kb.management has their names and options."""
