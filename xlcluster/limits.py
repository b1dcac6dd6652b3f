"""The stated limits. docs/performance.md gives the same figures."""

MAX_ROWS = 100_000
MAX_VARIABLES = 250
MAX_CLUSTERS = 50
MAX_CLASSES = 100
MAX_ITERATIONS = 200
MAX_FORMULAS = 5_000_000
MAX_HIERARCHICAL_ROWS = 400
MAX_MAGNITUDE = 1e100  # squares and their sums must stay finite

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 300 * 2**20
MAX_SOURCE_CELLS = 5_000_000
