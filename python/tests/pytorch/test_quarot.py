import subprocess
import sys
from pathlib import Path


def test_rotating_keeps_the_logits_and_lowers_the_error_at_four_bits():
    example = Path(__file__).parents[2] / "examples/quarot.py"
    printed = subprocess.run([sys.executable, example], check=True, stdout=subprocess.PIPE, text=True).stdout
    change, before, after = (float(line.rsplit(": ")[-1]) for line in printed.splitlines())
    assert change < 1e-4
    assert after < before / 2
