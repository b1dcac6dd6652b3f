import sys

from xlcluster.cli import main

sys.exit(main())
