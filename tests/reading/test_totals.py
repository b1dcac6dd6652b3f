import numpy as np
import pytest

from tests.reading.helpers import notes


def as_text(rows):
    header = ",".join(["place", *(f"v{at}" for at in range(len(rows[0]) - 1))])
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def districts(rng, sizes, *, columns=2, top=5000, above=True, nation=True, rates=0, digits=None):
    """Rows of towns, with each district's total and the nation's. The totals are summed before rounding."""

    def row(name, amounts):
        return [name, *np.round(amounts, digits or 0).tolist(), *rng.uniform(5, 95, rates).round(1).tolist()]

    rows = []
    everything = np.zeros(columns)
    for size in sizes:
        towns = rng.uniform(top / 20, top, (size, columns))
        towns = towns.round() if digits is None else towns
        group = [row("town", town) for town in towns]
        group.insert(0 if above else size, row("district", towns.sum(axis=0)))
        rows += group
        everything += towns.sum(axis=0)
    if nation:
        rows.insert(0 if above else len(rows), row("nation", everything))
    return rows


@pytest.mark.parametrize(
    ("sizes", "shape"),
    [
        ((3, 4), {}),
        ((2, 2), {}),
        ((3, 4, 2), {"above": False}),
        ((5, 3, 6), {"nation": False}),
        ((4, 3, 5), {"top": 40}),
        ((9, 12, 7, 10), {"columns": 1, "rates": 3}),
        ((9, 12, 7, 10), {"rates": 2, "digits": 1}),
        ((6, 4, 1, 5), {}),
        ((30,) * 40, {"columns": 4}),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_subtotals_are_left_out_whatever_their_label(read, sizes, shape, seed):
    table = read(as_text(districts(np.random.default_rng(seed), sizes, **shape)))
    assert table.names.cells == ("town",) * sum(sizes)
    assert "district" in notes(table)["total_rows"]


def test_subtotals_show_in_columns_that_are_not_chosen(read):
    text = as_text(districts(np.random.default_rng(0), (3, 4), rates=1))
    assert read(text, columns="v2").names.cells == ("town",) * 7


def test_regions_listed_before_all_their_states(read):
    rows = districts(np.random.default_rng(0), (3, 4, 3))
    rows.sort(key=lambda row: row[0] == "town")
    assert read(as_text(rows)).names.cells == ("town",) * 10


CHANCE = {
    "ratings": lambda rng: rng.integers(1, 6, (200, 3)),
    "counts": lambda rng: rng.poisson(2, (80, 8)),
    "few rows": lambda rng: rng.integers(1, 30, (8, 2)),
    "proportional": lambda rng: rng.integers(1, 60, (40, 1)) * [1, 2, 10, 35],
    "clusters at double the distance": lambda rng: rng.choice([50, 100, 200], (60, 1)) + rng.integers(-2, 3, (60, 3)),
    "one year and the next": lambda rng: (rng.lognormal(5, 1, (40, 1)) * rng.normal(1, 0.003, (40, 10))).round(),
    "the same in other units": lambda rng: (rng.integers(20, 300, (40, 1)) * [1, 2.2046, 0.4536]).round(1),
    "pairs between empty rows": lambda rng: np.vstack(
        [[[2020, *pair], [2021, *pair + 1], [2020, 0, 0], [2021, 0, 0]] for pair in rng.integers(400, 9000, (5, 2))]
    ),
    "sorted sizes": lambda rng: np.sort(rng.lognormal(6, 2, (100, 2)).round(), axis=0)[::-1],
}


@pytest.mark.parametrize("kind", CHANCE)
def test_rows_that_add_up_by_chance_are_kept(read, kind):
    rng = np.random.default_rng(0)
    for _ in range(10):
        values = CHANCE[kind](rng).tolist()
        assert len(read(as_text([["town", *row] for row in values])).values) == len(values)
