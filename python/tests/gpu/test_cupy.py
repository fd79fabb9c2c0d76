"""CuPy's arrays on a real card."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cupy
import numpy as np
import pytest

import clkit
from clkit import _cuda, _native, _transform


def noise(shape, dtype="float32", seed=0):
    return np.random.default_rng(seed).integers(-9, 10, shape).astype(dtype)


def random_signs(length, seed=1):
    return np.random.default_rng(seed).choice([-1, 1], length)


def assert_equal(on_card, expected):
    assert isinstance(on_card, cupy.ndarray) and on_card.dtype == expected.dtype
    np.testing.assert_array_equal(on_card.get(), expected)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("length", [128, 11008, 28672, 1 << 18])
def test_the_bits_are_opencls(dtype, length):
    for rows in (1, 32, 300):
        x = np.random.default_rng(rows).standard_normal((rows, length), np.float32).astype(dtype)
        through_opencl = np.asarray(clkit.fwht(clkit.to_device(x, "NVIDIA"), scale="ortho"))
        assert clkit.fwht(cupy.asarray(x), scale="ortho").get().tobytes() == through_opencl.tobytes()


@pytest.mark.parametrize(
    ("shape", "dtype", "arguments"),
    [
        ((3, 64, 24), "float64", {"axis": (1, 2)}),
        ((5, 256), "complex64", {"order": "sequency"}),
        ((5, 1000), "float32", {"pad": True, "signs": random_signs(1024)}),
        ((7, 100), "int32", {"pad": True, "block": 12, "adjoint": True}),
        ((0, 64), "float32", {}),
    ],
)
def test_the_arguments_mean_what_they_do_on_the_host(shape, dtype, arguments):
    x = noise(shape, dtype)
    on_card = {name: cupy.asarray(value) if name == "signs" else value for name, value in arguments.items()}
    assert_equal(clkit.fwht(cupy.asarray(x), **on_card), clkit.fwht(x, **arguments))


def test_views_may_be_misaligned_strided_and_overlapping():
    def work(flat):
        square, shifted = flat[1 : 1 + 4096].reshape(64, 64), flat[6 : 6 + 4096].reshape(64, 64)
        for function in (clkit.fwht, clkit.transpose, lambda x, out: clkit.add(x, shifted, out=out)):
            for x, out in [(square, square), (square, shifted), (square.T, square), (shifted, square[::-1])]:
                assert function(x, out=out) is out
                flat %= 7
        return flat

    assert_equal(work(cupy.asarray(noise(5000))), work(noise(5000)))


@pytest.mark.parametrize("dtype", ["int8", "float16", "int64", "complex128"])
def test_addition_and_transposition(dtype):
    for shape in [(2, 301, 515), (10_001, 3), (3, 10_001), (999, 4, 5), (0, 3)]:
        a, b = noise(shape, dtype), noise(shape, dtype, seed=1)
        assert_equal(clkit.add(cupy.asarray(a), cupy.asarray(b)), a + b)
        assert_equal(clkit.transpose(cupy.asarray(a)), a.swapaxes(-1, -2))


@pytest.mark.parametrize("width", [768, 13696])
def test_a_rotation(width):
    rotation, x = clkit.Rotation(width, seed=1, rounds=2), noise((5, width))
    rotated = rotation(cupy.asarray(x))
    np.testing.assert_allclose(rotated.get(), rotation(x), atol=1e-4)
    np.testing.assert_allclose(rotation.inverse(rotated).get(), x, atol=1e-4)


def test_int32_that_would_overflow_is_refused():
    x = cupy.zeros(8, "int32")
    x[0] = 2**31 - 1
    assert_equal(clkit.fwht(x), np.full(8, 2**31 - 1, "int32"))
    x[1] = 1
    with pytest.raises(OverflowError):
        clkit.fwht(x, out=x)
    assert x[1] == 1


def test_over_2_to_the_31_elements():
    rows, tile = (1 << 19) + 3, cupy.asarray(noise((1, 4096), "float16"))
    x = cupy.tile(tile, (rows, 1))
    x[-1] *= 2
    y, row = clkit.fwht(x), clkit.fwht(tile)
    assert (y[:-1] == row).all() and (y[-1] == 2 * row).all()
    assert (clkit.add(x, x, out=y) == 2 * x).all()
    assert (clkit.transpose(x, out=y.reshape(4096, rows)) == x.T).all()


def test_a_graph_replays_on_new_data_after_its_plans_are_gone():
    signs, stream = random_signs(11008), cupy.cuda.Stream(non_blocking=True)

    def work(x, y, z):
        clkit.add(clkit.fwht(x, signs=signs, out=y), x, out=y)
        return clkit.transpose(y, out=z)

    def arrays(rows):
        return [cupy.zeros(shape, "float32") for shape in [(rows, 11008), (rows, 11008), (11008, rows)]]

    with stream:
        work(*arrays(1))
        x, y, z = arrays(700)
        stream.begin_capture()
        work(x, y, z)
        with pytest.raises(clkit.DeviceError, match="warm up"):
            clkit.fwht(x, signs=random_signs(11008, seed=2), out=y)
        _cuda._plan.cache_clear()
        graph = stream.end_capture()
        for seed in (3, 4):
            # These tables would take the place of any that had been freed.
            clkit.fwht(x, signs=random_signs(11008, seed))
            new = noise(x.shape, seed=seed)
            x.set(new)
            graph.launch()
            assert_equal(z, (clkit.fwht(new, signs=signs) + new).T)


def test_pending_work_outlives_its_plan():
    x, signs = cupy.asarray(noise((64, 4096))), random_signs(4096, seed=5)
    ballast = cupy.zeros(1 << 28, "float32")
    clkit.fwht(x, signs=signs)
    with cupy.cuda.Stream(non_blocking=True):
        for _ in range(300):
            ballast += 1
        y = clkit.fwht(x, signs=signs)
        _cuda._plan.cache_clear()
        clkit.fwht(x, signs=-signs)
        assert_equal(y, clkit.fwht(x.get(), signs=signs))


def test_threads_and_their_streams_share_a_plan_that_needs_scratch():
    length = 1 << 20
    assert _native.CudaFwht(0, "float16", _transform.settings(length, scale="ortho"), 1, 0).needs_scratch
    inputs = [cupy.asarray(noise((8, length), "float16", seed)) for seed in range(4)]
    expected = [clkit.fwht(x, scale="ortho").get() for x in inputs]

    def on_a_stream(x):
        with cupy.cuda.Stream(non_blocking=True):
            return [y.get() for y in [clkit.fwht(x, scale="ortho") for _ in range(10)]]

    with ThreadPoolExecutor(4) as threads:
        for results, right in zip(threads.map(on_a_stream, inputs), expected, strict=True):
            assert all(np.array_equal(result, right) for result in results)


def test_an_array_in_the_wrong_place_is_refused():
    x, on_host = cupy.ones(64, "float32"), np.ones(64, "float32")
    for arguments in [(x, on_host), (on_host, x), (x, x, on_host), (on_host, on_host, x)]:
        with pytest.raises(TypeError):
            clkit.add(*arguments)
    with pytest.raises(ValueError, match="the second input is not in the memory of card 0"):
        _native.cuda_add(0, "float32", x.data.ptr, on_host.ctypes.data, x.data.ptr, 64, 0)
    assert "there is no card" in _native.cuda_refusal(cupy.cuda.runtime.getDeviceCount())
    assert_equal(clkit.add(x, x), 2 * on_host)


FIRST_CALL = """
import time, clkit, cupy, numpy as np
x = np.arange(32 * 11008, dtype="float32").reshape(32, -1) % 7
on_card = cupy.asarray(x)
start = time.perf_counter()
y = clkit.fwht(on_card).get()
print(time.perf_counter() - start, "libnvidia-opencl" in open("/proc/self/maps").read())
assert np.array_equal(y, clkit.fwht(x))
"""


def first_call(cache):
    """A new process's seconds, and whether it started OpenCL."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("OCL_", "OPENCL_"))}
    environment["CLKIT_CACHE_DIR"] = str(cache)
    seconds, started = subprocess.check_output([sys.executable, "-c", FIRST_CALL], env=environment, text=True).split()
    print(f"the first call took {seconds} s; OpenCL started: {started}")
    return float(seconds), started == "True"


def test_processes_share_the_cache_and_a_later_one_starts_no_opencl(tmp_path):
    with ThreadPoolExecutor(3) as threads:
        assert any(started for _, started in threads.map(first_call, [tmp_path] * 3))
    seconds, started = first_call(tmp_path)
    assert seconds < 0.5 and not started

    for file in tmp_path.rglob("*.ptx"):
        file.write_bytes(file.read_bytes()[:-100])
    assert [first_call(tmp_path)[1] for _ in range(2)] == [True, False]


def test_a_cache_that_cannot_be_written_only_costs_time():
    assert first_call("/proc")[1]
