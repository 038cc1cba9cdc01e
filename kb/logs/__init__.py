"""Files and archives in, log text out; and what must not leave in it."""
