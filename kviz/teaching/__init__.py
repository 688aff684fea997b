"""Practice: fresh exercises, and questions that the server marks."""
