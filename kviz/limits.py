"""Every stated limit. docs/deployment.md lists them for users."""

MAX_POINTS = 200_000
MAX_COLUMNS = 50
MAX_MEDOID_POINTS = 5_000
MAX_K = 50
MAX_UPLOAD_BYTES = 25 * 2**20
MAX_NAME_LENGTH = 200
# Squares of differences, summed over every point, must stay finite.
MAX_MAGNITUDE = 1e100
MAX_ITERATIONS = 1_000
MAX_MINKOWSKI_P = 100
MAX_RESTARTS = 1_000
MAX_ACTIONS = 2_000
