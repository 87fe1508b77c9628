"""``python -m Fa2jsonLibrary``, which is ``fa2json-test`` in a checkout."""

import sys

from .cli import main

sys.exit(main())
