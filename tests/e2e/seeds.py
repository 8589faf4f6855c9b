"""Randomness for property tests. ODH_TEST_SEED chooses other cases."""

import os
import random

SEED = int(os.environ.get("ODH_TEST_SEED", 1))


def seeded():
    """pytest shows what is printed here if the test fails."""
    print(f"to repeat: ODH_TEST_SEED={SEED}")
    return random.Random(SEED)


def shuffled(rng, items):
    return rng.sample(list(items), len(items))
