"""What is shown of a session: JSON for the page, and tables in every format."""
