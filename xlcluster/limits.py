"""The stated limits. docs/performance.md gives the same figures."""

MAX_ROWS = 100_000
MAX_VARIABLES = 250
MAX_CLUSTERS = 50
MAX_CHOOSE_K = 20
MAX_CLASSES = 100
MAX_CATEGORIES = 30  # of a column that describes the clusters
MAX_CARRIED_CELLS = 1_000_000  # of the columns that are not clustered, and of the results table
MAX_COMPONENT_VARIABLES = 60
MAX_WEIGHT = 1e6
MAX_ITERATIONS = 200
MAX_FORMULAS = 5_000_000
MAX_HIERARCHICAL_ROWS = 500
MAX_MATRIX_ROWS = 500  # of a matrix of distances, given or worked out
MAX_STUDENTS = 2000
MAX_EXERCISE_ROWS = 30
MAX_EXERCISE_VARIABLES = 10
MAX_MAGNITUDE = 1e100  # squares and their sums must stay finite
# Stands for "no such thing" where arithmetic needs a number. It loses every comparison, and shows as a dash.
FAR = 1e140

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 300 * 2**20
MAX_SOURCE_CELLS = 5_000_000
MAX_AUDITED_BYTES = 1500 * 2**20  # unpacked
MAX_MERGED_IN_FORMUALIZER = 160  # rows of a hierarchical workbook, when no engine is named
MAX_HAND_IN_BYTES = 10 * 2**20  # unpacked

# Silhouettes cost rows² × variables × clusters to calculate; past any of these they are left out.
MAX_SILHOUETTE_ROWS = 1000
MAX_SILHOUETTE_VARIABLES = 100
MAX_SILHOUETTE_WORK = 50_000_000

# In a browser, whose memory is smaller and whose Python is slower.
MAX_PAGE_FILE_BYTES = 20 * 2**20
MAX_PAGE_CELLS = 1_000_000

# A zip of hand-ins.
MAX_ZIPPED_FILES = 10_000
MAX_ZIPPED_BYTES = 1000 * 2**20  # unpacked
