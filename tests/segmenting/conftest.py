import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def customers():
    """Skewed spending in five variables, among a code, a category in digits, one in words, and an amount."""
    random = np.random.default_rng(4)
    kinds = random.integers(3, size=90)
    spending = np.exp(random.normal(6, 1.2, (3, 5))[kinds] + random.normal(0, 0.5, (90, 5))).round()
    spending[7] *= 40
    frame = pd.DataFrame(spending, columns=["Bread", "Milk", "Fish", "Tea", "Soap"])
    frame.insert(0, "CustomerID", [f"{number:04}" for number in range(1, 91)])
    frame.insert(1, "Channel", np.where(random.random(90) < 0.2 + 0.3 * kinds, 1, 2))
    frame.insert(4, "Town", random.choice(["East", "West", "=1+1"], 90))
    frame["Age"] = (30 + 8 * kinds + random.normal(0, 5, 90)).round(1)
    return frame


@pytest.fixture
def source(customers, tmp_path):
    customers.to_csv(tmp_path / "customers.csv", index=False)
    return tmp_path / "customers.csv"
