"""How people put things: text as terms, and the packs' slang and filler. Free of Django."""
