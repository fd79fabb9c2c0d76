"""SciPy's and networkx's own tests, from their installed packages, with clkit in their place."""

# Each prints which of our functions gave it an answer, since both suites would also pass without us.
COUNTING = """
import functools, sys, pytest

calls = set()

def counted(function):
    @functools.wraps(function)
    def call(*arguments, **keywords):
        result = function(*arguments, **keywords)
        calls.add(function.__name__)
        return result
    return call

def run(*arguments):
    code = pytest.main(["-q", "-p", "no:cacheprovider", "--pyargs", *arguments])
    print("called:", *sorted(calls))
    sys.exit(code)
"""


def test_scipys_shortest_path_tests(run_python):
    names = ["bellman_ford", "dijkstra", "floyd_warshall", "johnson", "shortest_path"]
    script = f"""
import scipy.sparse.csgraph, clkit.csgraph
for name in {names}:
    setattr(clkit.csgraph, name, counted(getattr(clkit.csgraph, name)))
    setattr(scipy.sparse.csgraph, name, getattr(clkit.csgraph, name))
run("scipy.sparse.csgraph.tests.test_shortest_path")
"""
    assert f"called: {' '.join(names)}\n" in run_python(COUNTING + script)


def test_networkxs_tests(run_python):
    from clkit._networkx_info import FUNCTIONS

    measures = [
        "betweenness_centrality",
        "betweenness_centrality_subset",
        "closeness_centrality",
        "harmonic_centrality",
    ]
    suites = ["shortest_paths.tests", "tests.test_distance_measures", "tests.test_wiener"]
    suites += [f"centrality.tests.test_{measure}" for measure in measures]
    suites = [f"networkx.algorithms.{suite}" for suite in suites]
    script = f"""
import clkit._networkx as backend
for name in {FUNCTIONS}:
    setattr(backend, name, counted(getattr(backend, name)))
run(*{suites})
"""
    printed = run_python(COUNTING + script, NETWORKX_TEST_BACKEND="clkit", NETWORKX_FALLBACK_TO_NX="True")
    assert f"called: {' '.join(FUNCTIONS)}\n" in printed
