"""What the two kernels share."""

from certigym.puzzle.compiled import inner


@inner
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
