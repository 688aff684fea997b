"""The Flask app. Nothing outside this package knows Flask."""
