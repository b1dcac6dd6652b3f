"""The workbook that scores new rows: their table, the model that was copied for them, and the working."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from xlcluster.grid.blocks import Axis, Block, ByColumn, as_text, calc, constant, echo, numbering
from xlcluster.grid.items import Columns, Facts, Item, Panel, Text
from xlcluster.language import Message
from xlcluster.measures import arrays, ties
from xlcluster.measures.arrays import Integers
from xlcluster.measures.distances import SQUARED, Distance, Gower
from xlcluster.measures.distances.categories import GowerCells
from xlcluster.methods.scoring import ScoringSettings, reference
from xlcluster.table import Holds
from xlcluster.workbook.checks import traffic_light
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data_checks import watch
from xlcluster.workbook.inputs.rules import first_by_match
from xlcluster.workbook.inputs.transforms import unlogged

_WATCHED_BELOW = 1000


@dataclass(kw_only=True)
class ModelCells:
    distance: Distance
    logs: Block | None
    centre: Block
    spread: Block
    fill: Block | None
    codes: tuple[Block, Block, Block] | None  # each listed word's variable, the word, and its number
    numbers: Block
    names: Block
    centres: Block
    leeway: Block
    margin: Block
    items: list[Item]


@dataclass(kw_only=True)
class Working:
    columns: list[Block]
    model: ModelCells
    places: Block  # of each row's nearest centre, among those listed


def add_working(draft: Draft, settings: ScoringSettings) -> Working:
    point = Axis("point", settings.rows)
    headings = draft.inputs.texts("headings")
    columns = []
    for index, (heading, place) in enumerate(zip(headings, draft.plan.order, strict=False)):
        is_text = draft.inputs[place.name].dtype == object and index not in settings.scored_columns
        title = Message("blocks.own_words", words=heading)
        columns.append(
            draft.given(place.name, title, (point,), "", "name" if is_text else "plain", digits=place.digits)
        )

    variable = Axis("variable", len(settings.scored_columns))
    variable.labels = constant("variable", (variable,), [headings[column] for column in settings.scored_columns])
    model = _model(draft, settings, variable)
    places = _add_distances(draft, settings, model, [columns[column] for column in settings.scored_columns])
    return Working(columns=columns, model=model, places=places)


def add_answers(draft: Draft, working: Working) -> None:
    model = working.model
    first = working.columns[0]
    point = first.rows
    assert point
    _check_table(draft, working.columns)
    ok = draft.checks.ok
    *_, cluster_heading, name_heading = draft.inputs.texts("headings")
    heading = constant(None, (), cluster_heading, "header")

    def of_nearest(source: Block, ending: str = "") -> str:
        # It is the same formula in every row, so that sorting the table keeps it right.
        place = f"INDEX({working.places[:]},ROW()-ROW({heading}))"
        return f'IF({place}="","",INDEX({source},{place}){ending})'

    places = working.places.integers
    numbers = np.r_[np.nan, model.numbers.array][places]
    labels = calc("cluster", (point,), of_nearest(model.numbers), numbers, "cluster", when=[ok], name="result_cluster")
    title = Message("blocks.own_words", words=name_heading)
    names = np.array(["", *as_text(model.names.array)], dtype=object)[places]
    cluster_names = calc(title, (point,), of_nearest(model.names, '&""'), names, when=[ok], width=18)
    table = Columns(
        [*working.columns, labels, cluster_names], heading_rows=1, freeze=0, filtered=True, headings={labels: heading}
    )
    page = draft.page("assigned", "front", note="")
    page.is_bare = True
    page.add(table)
    _add_model_page(draft, model, labels, places)


def _model(draft: Draft, settings: ScoringSettings, variable: Axis) -> ModelCells:
    def by_variable(name: str, title: str, look: str = "number") -> Block:
        return draft.given(name, title, (variable,), np.nan, look)

    logs = by_variable("input_logs", "take_log", "count") if settings.logged else None
    fill = by_variable("input_fill", "fill") if settings.fills_gaps else None
    centre = by_variable("input_centre", "centre")
    spread = by_variable("input_spread", "spread")
    cluster = Axis("cluster", len(draft.inputs["input_centres"]))
    numbers = draft.given("input_cluster_numbers", "cluster", (cluster,), np.nan, "cluster")
    names = cluster.labels = draft.given("input_clusters", "cluster_name", (cluster,), "", "name", width=16)
    centres = draft.given("input_centres", "scaled_centre", (cluster, variable), np.nan, "number")
    leeway = draft.given("input_leeway", "leeway", (), np.nan, width=14)
    margin = draft.given("input_margin", "margin", (), np.nan)
    items: list[Item] = [
        draft.section("model_scaling"),
        Columns([variable.labels, fill, logs, centre, spread]),
        draft.section("model_centres"),
        Columns([echo(numbers), centres]),
    ]
    figures = [logs, fill, centre, spread, numbers, centres, leeway, margin]

    codes = None
    if settings.worded:
        line = Axis("row", len(draft.inputs["input_codes"]))
        codes = (
            draft.given("input_code_variables", "variable_place", (line,), np.nan, "count"),
            draft.given("input_code_words", "known_word", (line,), "", "name"),
            draft.given("input_codes", "word_number", (line,), np.nan, "count"),
        )
        items += [draft.section("model_words"), Columns(codes)]
        figures += [codes[0], codes[2]]
    distance = reference.stored_rule(settings, draft.inputs).distance
    if isinstance(distance, Gower):
        shares = by_variable("input_shares", "weight_share", "ratio")
        distance, tables = _gower(distance, shares)
        items += tables
        figures.append(shares)
    items += [draft.section("ties"), Facts([leeway, margin], 5)]

    cells = ",".join(f"{block}" for block in figures if block)
    count = constant("model_numbers", (), sum(block.values.size for block in figures if block))
    draft.checks.figures.append(count)
    draft.checks.require("inputs", "model_whole", f"AND(COUNT({cells})={count},MIN({spread})>0)")
    return ModelCells(
        distance=distance,
        logs=logs,
        centre=centre,
        spread=spread,
        fill=fill,
        codes=codes,
        numbers=numbers,
        names=names,
        centres=centres,
        leeway=leeway,
        margin=margin,
        items=items,
    )


def _gower(gower: Gower, shares: Block) -> tuple[Gower, list[Item]]:
    variable = shares.rows
    assert variable and variable.labels
    is_category = constant("holds_categories", (variable,), gower.is_category, "count")
    across = (None, variable)
    of_categories = gower.shares * gower.is_category
    rows = [
        calc("number_share", across, f"{shares}*(1-{is_category})", gower.shares - of_categories, "ratio"),
        calc("category_share", across, f"{shares}*{is_category}", of_categories, "ratio"),
    ]
    cells = GowerCells(
        is_category=is_category, shares=shares, each_share=(), number_shares=rows[0], category_shares=rows[1]
    )
    tables: list[Item] = [Columns([echo(variable.labels), is_category, shares]), *(Columns([row]) for row in rows)]
    return replace(gower, cells=cells), tables


def _add_distances(draft: Draft, settings: ScoringSettings, model: ModelCells, sources: list[Block]) -> Block:
    """Adds the working sheet, and returns the place of each row's nearest centre."""
    done = reference.working(settings, draft.inputs)
    point = sources[0].rows
    variable = model.centre.rows
    cluster = model.numbers.rows
    assert point and variable and cluster
    rows = numbering("row", point)
    # Looked up by the row's number, a cell is found again after a cut and paste.
    cells = [f"INDEX({source[:]},{rows})" for source in sources]
    formulas = [_value(settings, model, index, cells) for index in range(variable.size)]
    values = calc("as_read", (point, variable), ByColumn(formulas), done.values, "plain")
    formula = f'IF({values}="","",({values}-{model.centre})/{model.spread})'
    if model.logs:
        logarithm = f'IF({values}>-1,(LN(1+{values})-{model.centre})/{model.spread},"")'
        formula = f'IF({values}="","",IF({model.logs}=1,{logarithm},({values}-{model.centre})/{model.spread}))'
    points = calc("scaled_point", values.axes, formula, done.points, meaning="point")

    is_usable = f"COUNT({points})=COLUMNS({points})"
    if is_defined := model.distance.is_defined_formula(points):
        is_usable = f"AND({is_usable},{is_defined})"
    usable = calc("is_scored", (point,), f"IF({is_usable},1,0)", done.is_scored)
    title = "squared_distance" if model.distance is SQUARED else "distance"
    formula = model.distance.formula(points, model.centres)
    distances = calc(title, (point, cluster), formula, done.distances, when=[usable], meaning="distance")
    formula = ties.limit_formula(f"MIN({distances})", model.leeway, model.margin)
    limit = calc("limit", (point,), formula, done.limits, "helper", when=[usable])
    places = calc("nearest_place", (point,), first_by_match(distances, limit), done.places, "count", when=[usable])

    explanation: list[Item] = [
        draft.section("scoring_scaled", points, number=1),
        draft.section("scoring_distances", distances, number=2),
        draft.section("scoring_nearest", places, number=3),
    ]
    table = Columns([rows, values, points, usable, distances, limit, places], freeze=1)
    draft.page("scoring", "working").add_band(Panel([table]), Panel(explanation, 7))
    return places


def _value(settings: ScoringSettings, model: ModelCells, index: int, cells: list[str]) -> str:
    """The formula for one variable's number or code, which is blank where there is none."""
    cell = cells[index]
    if model.codes and index in settings.worded:
        owners, words, codes = model.codes
        word = f'TRIM({cell}&"")'
        code = f'SUMPRODUCT(({owners}={index + 1})*({words}&""={word})*{codes})'
        is_unusable = f"{code}=0" if settings.holds == Holds.YES_NO else f'{word}=""'
        return f'IF({is_unusable},"",{code})'
    if not model.fill:
        return f'IF(ISNUMBER({cell}),{cell},"")'
    return f'IF(ISNUMBER({cell}),{cell},IF(AND({cell}="",COUNT({",".join(cells)})>0),{model.fill[index]},""))'


def _check_table(draft: Draft, columns: list[Block]) -> None:
    """Rows that are added, inside the table or under it, would get no cluster."""
    height = len(columns[0].values)
    whole = watch(draft, "input_data", columns[0], height=height, width=len(columns))
    under = watch(draft, "outside_under", columns[0], height=_WATCHED_BELOW, width=len(columns), down=height)
    built_for = constant("row_count", (), height)
    draft.checks.figures.append(built_for)
    draft.checks.require("inputs", "table_kept", f"AND(ROWS({whole})={built_for},COUNTA({under})=0)")


def _add_model_page(draft: Draft, model: ModelCells, labels: Block, places: Integers) -> None:
    ok = draft.checks.ok
    count = int(np.count_nonzero(places))
    scored = calc("scored_rows", (), f"COUNT({labels})", count, when=[ok])
    formula = f"ROWS({labels})-{scored}"
    unscored = calc("unscored_rows", (), formula, len(places) - count, when=[ok], name="result_unscored")
    status = draft.checks.status(draft.words("scored", count=scored, left=unscored))
    counts = arrays.sizes(places, len(model.numbers.values))
    sizes = calc("new_rows", model.numbers.axes, f"COUNTIF({labels},{model.numbers})", counts, when=[ok])

    original = None
    if not model.codes:
        formula = f"{model.centres}*{model.spread}+{model.centre}"
        values = model.centres.values * model.spread.array + model.centre.array
        if model.logs:
            formula = unlogged(formula, model.logs)
            values = np.where(model.logs.array == 1, np.expm1(values), values)
        original = calc("original_centre", model.centres.axes, formula, values, when=[ok])
    plan = draft.plan
    assert isinstance(plan.source, Message)
    page = draft.page("model", "settings")
    page.add(
        Text(status, "status", 1),
        *(Text(draft.say.say(note)) for note in (plan.source, *plan.notes)),
        Facts([scored, unscored]),
        Columns([model.numbers, model.names, sizes, original]),
        model.items,
    )
    is_fine = f"LEFT({status},LEN({draft.text('ok')}))={draft.text('ok')}"
    page.highlights += traffic_light([status], is_fine, f"NOT({is_fine})")
