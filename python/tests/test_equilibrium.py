"""python/examples/equilibrium.py, on Braess's network, whose equilibrium is known."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
from numpy.testing import assert_allclose

# With x trips, the times are 1 + 10 x, 50 + x and 10 + x. Zone 3 offers a short cut that no route may take.
NETWORK = """<NUMBER OF ZONES> 3
<NUMBER OF NODES> 5
<FIRST THRU NODE> 4
<NUMBER OF LINKS> 8
<END OF METADATA>

~ init_node term_node capacity length free_flow_time b power speed toll link_type ;
5 2 1 1 1 10 1 0 0 1 ;
1 4 1 1 1 10 1 0 0 1 ;
4 4 1 1 1 1 1 0 0 1 ;
1 5 50 1 50 1 1 0 0 1 ;
4 2 50 1 50 1 1 0 0 1 ;
4 5 10 1 10 1 1 0 0 1 ;
1 3 9 1 1 1 1 0 0 1 ;
3 2 9 1 1 1 1 0 0 1 ;
"""
TRIPS = """<NUMBER OF ZONES> 3
<TOTAL OD FLOW> 6.0
<END OF METADATA>

Origin 1
    1 : 0.0;    2 : 6.0;    3 : 0.0;
"""


def test_all_three_routes_end_up_as_fast(tmp_path):
    (tmp_path / "net.tntp").write_text(NETWORK)
    (tmp_path / "trips.tntp").write_text(TRIPS)
    example = Path(__file__).parents[1] / "examples/equilibrium.py"
    command = [sys.executable, example, "net.tntp", "trips.tntp", "--gap", "1e-9", "--flows", "flows.csv"]
    printed = subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout
    gaps = [float(line.split("relative gap")[1]) for line in printed.splitlines()]
    # At first all six take the middle route in 138, where either outer one would take 111.
    assert_allclose(gaps[0], 27 / 138, rtol=1e-2)
    assert gaps[-1] <= 1e-9

    # With x on each outer route, 50 + x = 10 + (6 - 2 x) + 1 + 10 (6 - x).
    outer = 27 / 13
    found = pd.read_csv(tmp_path / "flows.csv")
    assert found.edge.tolist() == [0, 1, 3, 4, 5, 6, 7]
    assert_allclose(found.flow, [6 - outer, 6 - outer, outer, outer, 6 - 2 * outer, 0, 0], atol=1e-5)
