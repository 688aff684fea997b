"""The routes, a file for each subject. A view's docstring is its OpenAPI summary."""
