import sys

from fontmill_jobs.cli.main import main

sys.exit(main())
