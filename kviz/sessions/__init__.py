"""Sessions: inputs, edits and a cursor, stored in SQLite and replayed into frames."""
