"""Django's PostgreSQL backend, made to work behind a pooler too."""
