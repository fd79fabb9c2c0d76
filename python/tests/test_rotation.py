import hashlib
import pickle

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard

import clkit


def splitmix64(state):
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


def as_documented(width, seed, rounds, block, starts):
    words, matrix = splitmix64(seed), np.eye(width)
    for start in starts * rounds:
        bits = [word >> bit & 1 for word in [next(words) for _ in range(-(-block // 64))] for bit in range(64)]
        signs = 1 - 2 * np.array(bits[:block])
        matrix[start : start + block] = hadamard(block) * signs / block**0.5 @ matrix[start : start + block]
    return matrix


def test_the_generator_gives_its_published_words():
    words = splitmix64(1234567)
    assert [next(words), next(words)] == [6457827717110365317, 3203168211198807973]


@pytest.mark.parametrize(
    ("width", "block", "starts"), [(1, 1, [0]), (3, 2, [0, 1, 0]), (128, 128, [0]), (92, 64, [0, 28, 14])]
)
def test_the_matrix_is_as_documented(width, block, starts):
    for seed, rounds in [(0, 1), (2**64 - 1, 2)]:
        matrix = clkit.Rotation(width, seed, rounds)(np.eye(width)).T
        assert_allclose(matrix, as_documented(width, seed, rounds, block, starts), atol=1e-14)


@pytest.mark.parametrize(
    ("width", "seed", "rounds", "digest"),
    [
        (768, 0, 1, "eb66fd5de088939e"),
        (4096, 1, 2, "a0c129ea44e38f1f"),
        (11008, 2, 1, "1dd345d437f9976f"),
        (13696, 3, 2, "fd121c0c529a7530"),
    ],
)
def test_stored_data_keeps_its_meaning(width, seed, rounds, digest):
    rotated = clkit.Rotation(width, seed=seed, rounds=rounds)(np.sqrt(np.arange(width)))
    assert hashlib.sha256(np.rint(rotated).astype("<i4").tobytes()).hexdigest()[:16] == digest


@pytest.mark.parametrize("width", [2, 7, 768, 1025, 2047, 13696, 16383])
def test_two_rounds_spread_every_input_and_are_undone(width, rng):
    rotation = clkit.Rotation(width, seed=5, rounds=2)
    spikes = np.zeros((40, width), np.float32)
    spikes[range(40), np.linspace(0, width - 1, 40).astype(int)] = 1
    inputs = np.vstack([spikes, np.full((1, width), width**-0.5, np.float32)])
    rotated = rotation(inputs)
    assert rotated.dtype == np.float32 and abs(rotated).max() < 10 / width**0.5
    assert_allclose(np.linalg.norm(rotated, axis=1), 1, rtol=1e-5)
    assert_allclose(rotation.inverse(rotated), inputs, atol=1e-6)


@pytest.mark.parametrize("width", [24, 23])
def test_types_and_layouts(width, rng):
    rotation, x = clkit.Rotation(width, rounds=2), rng.integers(-9, 9, (3, 2, width)).astype(np.float32)
    expected = rotation(x)
    for narrow in (np.float16, ml_dtypes.bfloat16):
        assert_array_equal(rotation(x.astype(narrow)), expected.astype(narrow), strict=True)
    for other in (np.asfortranarray(x), x.astype(">f4")):
        assert_array_equal(rotation(other), expected, strict=True)
    assert_allclose(rotation(x * 1j), expected * 1j, atol=1e-5)
    assert rotation(x[:0]).shape == (0, 2, width)


def test_it_pickles_and_compares():
    rotation = clkit.Rotation(768, seed=3, rounds=2)
    copy = pickle.loads(pickle.dumps(rotation))
    assert copy == rotation != clkit.Rotation(768, seed=4, rounds=2) and hash(copy) == hash(rotation)
    assert (copy.width, copy.seed, copy.rounds) == (768, 3, 2)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: clkit.Rotation(0), ValueError, "width"),
        (lambda: clkit.Rotation(8, seed=-1), ValueError, "seed"),
        (lambda: clkit.Rotation(8, seed=None), TypeError, "integer"),
        (lambda: clkit.Rotation(8, rounds=0), ValueError, "rounds"),
        (lambda: clkit.Rotation(8)(np.ones((8, 4))), ValueError, "width 8"),
        (lambda: clkit.Rotation(8)(np.ones(8, np.int32)), ValueError, "float type"),
    ],
)
def test_refusals(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
