"""The tie rule in cells, and the formulas that apply it."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Facts
from xlcluster.measures import ties
from xlcluster.measures.distances import SQUARED, Distance
from xlcluster.reference.points import Points
from xlcluster.workbook.draft import Draft


@dataclass(kw_only=True)
class Ties:
    relative: Block
    leeway: Block  # formulas say this and the margin by name, in the reader's language
    margin: Block  # for the method's own distance
    squared_margin: Block

    def limit(self, smallest: object) -> str:
        """The largest distance that still ties with the smallest."""
        return ties.limit_formula(smallest, self.leeway, self.margin)

    def squared_limit(self, smallest: object) -> str:
        return ties.limit_formula(smallest, self.leeway, self.squared_margin)

    def limit_for(self, distance: Distance, smallest: object) -> str:
        """For a distance that may be another than the method's own."""
        # Only a method's own distance can be without units.
        margin = (f"{self.margin}", f"SQRT({self.squared_margin})", f"{self.squared_margin}")[distance.power]
        return ties.limit_formula(smallest, self.leeway, margin)


def add_ties(draft: Draft, cells: Block, points: Points, distance: Distance) -> Ties:
    """`cells` hold the points, and `distance` is the one that the method compares."""
    relative = draft.given("input_tolerance", "relative_tolerance", (), points.relative)
    rounding = draft.given("input_rounding", "rounding_tolerance", (), points.rounding)
    pair = f"{relative},{rounding}"
    draft.checks.require("inputs", "tolerances", f"AND(COUNT({pair})=2,MIN({pair})>=0,MAX({pair})<1)")
    small = calc("small_value", (), ties.small_value_formula(cells), points.small_value)

    def margin_for(title: str, measure: Distance) -> Block:
        return calc(title, (), ties.margin_formula(measure, small, rounding), points.ties(measure).margin, "plain")

    leeway = calc("leeway", (), f"1+{relative}", points.ties(distance).leeway, "plain", width=14)
    margin = margin_for("margin", distance)
    for block, key in ((leeway, "leeway"), (margin, "margin")):
        block.name = draft.say(f"formulas.names.{key}")
        block.by_name = True
    squared_margin = None if distance is SQUARED else margin_for("squared_margin", SQUARED)
    figures = [relative, rounding, small, leeway, margin, squared_margin]
    draft.checks.extra += [*draft.section("ties"), Facts(figures, 6)]
    return Ties(relative=relative, leeway=leeway, margin=margin, squared_margin=squared_margin or margin)


def first_by_match(distances: object, limit: object) -> str:
    """The position of the first of the distances that is within the limit."""
    return f"SUMPRODUCT(MATCH(1,({distances}<={limit})*1,0))"


def first_by_ifs(distances: list[str], limit: object, *, first: int = 1) -> str:
    """The same, with the distances named one by one and numbered from `first`."""
    if len(distances) == 1:
        return f"IF({distances[0]}<={limit},{first},0)"
    tests = [f"IF({distance}<={limit},{number}," for number, distance in enumerate(distances[:-1], first)]
    return "".join(tests) + str(first + len(tests)) + ")" * len(tests)


def each_column(block: Block) -> list[str]:
    """The cells of one row of a block."""
    return [f"{block[..., index]}" for index in range(block.values.shape[1])]
