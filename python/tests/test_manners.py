"""What the package does to its process. Each test has an interpreter of its own."""

import os
import sys

import pytest


def test_importing_loads_no_driver_and_no_extra(run_python):
    run_python("""
        import os, sys
        import clkit
        assert "numpy" not in sys.modules
        clkit.Network([[0, 1], [1, 0]]).table(), clkit.fwht, clkit.read_graph, clkit.testing.assert_close(1, 1)
        assert not {"scipy", "networkx", "dask", "torch", "cupy", "jax", "ml_dtypes"} & set(sys.modules)
        assert not os.path.exists("/proc/self/maps") or "libOpenCL" not in open("/proc/self/maps").read()
        assert all(hasattr(clkit, name) for name in dir(clkit))
    """)


def test_without_a_driver_or_scipy(run_python, tmp_path):
    (tmp_path / "vendors").mkdir()
    script = """
        import sys
        sys.modules["scipy"] = None
        import clkit, pytest
        clkit.testing.assert_close(clkit.csgraph.floyd_warshall([[0, 2], [3, 0]]), [[0, 2], [3, 0]])
        with pytest.raises(clkit.NegativeCycleError):
            clkit.csgraph.johnson([[0, 2], [-3, 0]])
        assert clkit.devices() == [] and clkit.fwht([1.0, 2.0]).tolist() == [3, -1]
        assert clkit.transpose(clkit.add([[1, 2]], [[3, 4]])).tolist() == [[4], [6]]
        for call in (lambda: clkit.fwht([1.0, 2.0], device="cpu"), lambda: clkit.to_device([1.0])):
            with pytest.raises(clkit.DeviceError, match="Install"):
                call()
    """
    run_python(script, OCL_ICD_VENDORS=str(tmp_path / "vendors"), OCL_ICD_FILENAMES="", CLKIT_DEVICE="")


def test_ctrl_c_stops_a_long_call_that_holds_no_gil(run_python):
    run_python("""
        import signal, threading, time
        import clkit, numpy as np, pytest

        ends = np.random.default_rng(15).integers(100_000, size=(2, 400_000))
        network = clkit.Network.from_edges(*ends)
        sent = []

        def interrupt():
            sent.append(time.monotonic())
            signal.raise_signal(signal.SIGINT)

        # The timer's thread needs the GIL, and the query would take many minutes.
        threading.Timer(0.5, interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            network.statistics(method="dijkstra")
        assert time.monotonic() - sent[0] < 1
        # Nothing goes on working, or reading the caller's arrays.
        busy = time.process_time()
        time.sleep(0.3)
        assert time.process_time() - busy < 0.1
        assert network.route(*ends[:, 0]) == ends[:, 0].tolist()
    """)


def test_nothing_touches_an_array_after_ctrl_c(run_python):
    script = """
        import signal, threading, time
        import clkit, numpy as np, pytest

        # One call of a few seconds, since its factor is large.
        x = np.ones((1020 * 32, 4096), np.float32)
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            clkit.fwht(x, axis=0, out=x)
        then = x[::1020].copy()
        time.sleep(0.2)
        assert np.array_equal(x[::1020], then) and threading.active_count() == 1
    """
    run_python(script, CLKIT_DEVICE="")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count memory in other units")
def test_a_loop_on_device_arrays_holds_a_few_of_them(run_python):
    run_python("""
        import resource
        import clkit, numpy as np

        x = clkit.to_device(np.zeros(1 << 20, np.float32))
        clkit.add(x, x).wait()
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        for _ in range(200):
            x = clkit.add(x, x)
        x.wait()
        assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 10 * x.nbytes / 1024
    """)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_forked_child_works_or_says_what_to_do(run_python):
    script = r"""
        import io, multiprocessing
        import clkit, numpy as np, pytest

        def read():
            return clkit.read_graph(io.StringIO("a,b,cost\n" + "".join(f"{n},{n + 1},2\n" for n in range(200_000))))

        def in_child(check):
            child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
            child.start()
            child.join(120)
            assert child.exitcode == 0

        def before_the_driver():
            assert read().table(0, 9).item() == network.table(0, 9).item() == 18
            assert clkit.add(ones, ones).sum() == 16

        def after_the_driver():
            global on_device
            assert read().table(0, 9).item() == network.table(0, 9).item() == 18
            assert small.table().sum() == 2
            assert clkit.fwht(many)[:, 0].sum() == many.size
            named = lambda: clkit.add(ones, ones, device=0)
            for call in (named, lambda: np.asarray(on_device), lambda: clkit.fwht(on_device)):
                with pytest.raises(clkit.DeviceError, match="spawn"):
                    call()
            del on_device

        network, ones = read(), np.ones(8, np.float32)
        network.table(0)
        many = np.ones((256, 4096), np.float32)
        clkit.fwht(many)
        in_child(before_the_driver)
        on_device, small = clkit.to_device(ones), clkit.Network(np.ones((2, 2)) + np.eye(2) / 2, number_type=float)
        small.table(method="floyd-warshall", place="device")
        in_child(after_the_driver)
        assert np.asarray(on_device).sum() == 8
    """
    run_python(script, CLKIT_DEVICE="")
