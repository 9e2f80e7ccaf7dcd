import sys

from g4annot.cli import main

sys.exit(main())
