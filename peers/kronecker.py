"""A Hadamard transform as two matrix products, F @ (x @ H), which is what array libraries offer."""

from math import isqrt

MOST_ORDER = 1024
# Widths of H to try beside the two widest, with the rest of its doublings moved into F.
OTHER_WIDTHS = (64, 128, 256)


def is_prime_power(number: int) -> bool:
    prime = next((divisor for divisor in range(2, isqrt(number) + 1) if number % divisor == 0), number)
    while number % prime == 0:
        number //= prime
    return number == 1


def default_order(length: int) -> int | None:
    """The order of clkit's factor for `length`, as docs/reference/hadamard.md defines it, if there is one."""
    order = length // (length & -length)
    if order == 1:
        return order
    while order <= MOST_ORDER and length % order == 0:
        second = order // 2 - 1
        if order % 4 == 0 and (is_prime_power(order - 1) or (second % 4 == 1 and is_prime_power(second))):
            return order
        order *= 2
    return None


def splits(length: int) -> list[tuple[int, int]]:
    """The orders of F and H that are worth timing. They all give the same transform."""
    order = default_order(length)
    if order is None:
        return []
    widest = length // order
    widths = {width for width in (widest, widest // 2, *OTHER_WIDTHS) if 1 <= width <= min(widest, MOST_ORDER)}
    return [(length // width, width) for width in sorted(widths)]
