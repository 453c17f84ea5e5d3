"""The SQL database: PostgreSQL when deployed, SQLite by default on a developer's machine."""
