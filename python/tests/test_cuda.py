"""The CUDA entry points, on the pretend card of the command's tests. Its memory is the host's."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the pretend card is a pair of Linux libraries")

BUILD = Path(__file__).parents[2] / "crates/clkit/tests/cli/pretend_card/build.sh"
PRELUDE = """
import sys, numpy as np, pytest, clkit
from clkit import _native, _transform

CAPTURED_STREAM = 7
signs = np.where(np.arange(64) % 3, 1, -1).astype(np.float32)

def plan(signs=None, stream=0, **options):
    return _native.CudaFwht(0, "float32", _transform.settings(64, signs=signs), 1, stream, **options)

def check(plan, signs=None, rows=3, stream=0, signs_address=0):
    x, y = np.arange(rows * 64, dtype=np.float32).reshape(rows, 64), np.empty((rows, 64), np.float32)
    scratch = np.empty(plan.scratch_bytes(rows), np.uint8)
    plan.launch(x.ctypes.data, y.ctypes.data, rows, scratch.ctypes.data, stream, signs_address)
    assert np.array_equal(y, clkit.fwht(x, signs=signs))

def mark():
    print("mark", file=sys.stderr, flush=True)
"""


@pytest.fixture(scope="module")
def drivers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    subprocess.run(["sh", BUILD, folder], check=True)
    return folder


@pytest.fixture
def run(drivers, tmp_path):
    """Runs a script on the card, and returns what its drivers say that they did."""

    def run(script, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("OCL_", "CLKIT_"))}
        environment |= {"LD_LIBRARY_PATH": str(drivers), "CLKIT_CACHE_DIR": str(tmp_path), **variables}
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return run


def test_a_later_process_compiles_only_if_the_cache_fails_it(run, tmp_path):
    def contexts(**variables):
        return run("check(plan())", **variables).count("a new OpenCL context")

    assert (contexts(), contexts()) == (1, 0)
    for file in tmp_path.rglob("*.ptx"):
        file.write_bytes(file.read_bytes()[:-9])
    assert (contexts(), contexts()) == (1, 0)
    # Not even root can write there.
    assert contexts(CLKIT_CACHE_DIR="/proc") == 1


def test_a_capture_prepares_nothing_and_its_tables_outlive_the_plan(run):
    said = run("""
        with pytest.raises(clkit.DeviceError, match="warm up"):
            plan(signs, CAPTURED_STREAM)
        captured, plain = plan(signs), plan(-signs)
        mark()
        for rows in (0, 1, 40, 5000):
            check(plan(signs, CAPTURED_STREAM), signs, rows, CAPTURED_STREAM)
        with pytest.raises(clkit.DeviceError, match="warm up"):
            plan(np.roll(signs, 1), CAPTURED_STREAM)
        del captured, plain
        mark()
        plan(np.roll(signs, 1))
    """)
    assert said.split("mark\n")[1:] == ["", "a release\nan allocation\n"]


def test_signs_on_the_card_are_read_at_each_launch(run):
    run("""
        on_card = plan(sign_bytes=4)
        for _ in range(2):
            signs[:] = np.roll(signs, 1)
            check(on_card, signs, signs_address=signs.ctypes.data)
    """)


def test_an_address_in_the_wrong_place_is_refused(run):
    run("""
        x, apart = np.zeros(256, np.float32), plan()
        at = x.ctypes.data
        for address, cause in [
            (64, "the output is on card 1, not on card 0"),
            (4096, "the output is not in the memory of card 0"),
            (at + 258, "where no element of 4 bytes can start"),
            (at, "the output overlaps the input"),
        ]:
            with pytest.raises(ValueError, match=cause):
                apart.launch(at, address, 1, 0, 0)
        with pytest.raises(ValueError, match="too many elements"):
            apart.launch(at, at + 512, 2**62, 0, 0)
    """)


@pytest.mark.parametrize(
    ("card", "variables", "cause"),
    [(1, {}, "there is no card 1"), (0, {"PRETEND_MISMATCH": "1"}, "the versions differ")],
)
def test_a_card_that_cannot_be_used_says_why(run, card, variables, cause):
    script = f"""
        assert {cause!r} in _native.cuda_refusal({card})
        with pytest.raises(clkit.DeviceError, match={cause!r}):
            _native.cuda_add({card}, "float32", 0, 0, 0, 0, 0)
    """
    run(script, **variables)
