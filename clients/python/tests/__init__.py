import sys
from pathlib import Path

# Lets `python -m unittest` run where the package cannot be installed.
sys.path.insert(0, str(Path(__file__).parents[1] / "src"))
