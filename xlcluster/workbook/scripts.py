"""The Python and R that repeat a workbook's run. They read its own cells, so they follow edits."""

from __future__ import annotations

import json
from collections.abc import Mapping

from xlcluster.grid.blocks import Block
from xlcluster.grid.resolving import locate
from xlcluster.measures.scaling import LEAST_FACTOR
from xlcluster.notation.addresses import letters
from xlcluster.workbook.draft import Draft

# For each scale, the centre and the spread: of a matrix X in Python, and of a column x in R.
_SCALES = {
    "none": ("(0, 1 + 0 * X[0])", "c(0, 1)"),
    "zscore": ("(X.mean(0), X.std(0))", "c(mean(x), sqrt(mean((x - mean(x))^2)))"),
    "range": ("(X.min(0), X.max(0) - X.min(0))", "c(min(x), max(x) - min(x))"),
    "zscore-sample": ("(X.mean(0), X.std(0, ddof=1))", "c(mean(x), sd(x))"),
}


class Scripts:
    """Both begin by reading the points into X, scaled, where the data is numbers. A method then adds its own lines."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.named = draft.book.named()
        path = _quoted(draft.say("about.file_name"))
        self.python = [f"import numpy as np, pandas as pd; path = {path}"]
        self.r = [f"path <- {path}"]
        if draft.settings.has_means:
            self.read("X", self.named["input_data"])
        if draft.settings.fills_gaps:
            self.python.append("X = pd.DataFrame(X); X = X.fillna(X.mean()).to_numpy()")
            self.r.append("X <- apply(X, 2, function(x) replace(x, is.na(x), mean(x, na.rm = TRUE)))")
        if draft.settings.logged:
            self.read("logs", self.named["input_logs"])
            self._take_logs("X")
        if draft.settings.scaled:
            self._choose_scaling()
            self._divide("X")

    def read(self, variable: str, block: Block) -> None:
        """Read a block of numbers as a matrix, without any spare rows and columns."""
        has_spare = self._draft.settings.spare_room
        tidy = '.dropna(how="all").dropna(how="all", axis=1)' if has_spare else ""
        self.python.append(f"{variable} = {self._python_cells(block)}{tidy}.to_numpy(float)")
        self.r.append(f"{variable} <- as.matrix({self._r_cells(block, 'numeric')})")
        if has_spare:
            filled = f"!is.na({variable})"
            self.r.append(f"{variable} <- {variable}[rowSums({filled}) > 0, colSums({filled}) > 0, drop = FALSE]")

    def read_words(self, variable: str, block: Block) -> None:
        """Read a block as a matrix of text, in lower case."""
        cells = self._python_cells(block, ", dtype=str, na_filter=False")
        self.python.append(f"{variable} = np.char.lower(np.char.strip({cells}.to_numpy(str)))")
        # readxl spells a number as the file does, so that 1 may come as 1.0.
        self.r.append(f"{variable} <- sub('[.]0$', '', tolower(as.matrix({self._r_cells(block, 'text')})))")

    def read_choice(self, variable: str, menu: Block, in_r: Mapping[str, str]) -> None:
        """Read a drop-down as its code. `in_r` has the codes that R spells otherwise."""
        assert isinstance(menu.choices, Mapping)
        labels = {code: _quoted(label) for code, label in menu.choices.items()}
        cases = ", ".join(f'{label}: "{code}"' for code, label in labels.items())
        self.python.append(f"{variable} = {{{cases}}}[{self._python_cells(menu)}.iat[0, 0]]")
        cases = ", ".join(f'{label} = "{in_r.get(code, code)}"' for code, label in labels.items())
        self.r.append(f"{variable} <- switch({self._r_cells(menu, 'text')}[[1]], {cases})")

    def scale(self, variable: str) -> None:
        """Scale a matrix as the data is scaled."""
        if self._draft.settings.logged:
            self._take_logs(variable)
        if self._draft.settings.scaled:
            self._divide(variable)

    def _take_logs(self, variable: str) -> None:
        self.python.append(f"{variable} = np.where(logs.T == 1, np.log1p({variable} * logs.T), {variable})")
        self.r.append(f"{variable}[, logs == 1] <- log1p({variable}[, logs == 1])")

    def _divide(self, variable: str) -> None:
        self.python.append(f"{variable} = ({variable} - centre) / spread")
        self.r.append(f"{variable} <- scale({variable}, by[1, ], by[2, ])")

    def _choose_scaling(self) -> None:
        settings = self._draft.settings
        menu = self.named["input_scale"]
        labels = {code: _quoted(self._draft.say(f"live.scales.{code}")) for code in _SCALES}
        cases = ", ".join(f"{labels[code]}: {figures}" for code, (figures, _) in _SCALES.items())
        self.python += [
            f"scaling = {self._python_cells(menu)}.iat[0, 0]",
            f"centre, spread = {{{cases}}}[scaling]",
            "spread = np.where(spread > 0, spread, 1)",
        ]
        cases = ", ".join(f"{labels[code]} = {figures}" for code, (_, figures) in _SCALES.items())
        self.r += [
            f"scaling <- {self._r_cells(menu, 'text')}[[1]]",
            f"by <- apply(X, 2, function(x) switch(scaling, {cases}))",
            "by[2, by[2, ] == 0] <- 1",
        ]
        if settings.weighted:
            self.read("weights", self.named["input_weights"])
            self.python.append(f"spread = spread / np.maximum(weights.T ** {settings.weight_power}, {LEAST_FACTOR})")
            self.r.append(f"by[2, ] <- by[2, ] / pmax(c(weights)^{settings.weight_power}, {LEAST_FACTOR})")

    def _python_cells(self, block: Block, more: str = "") -> str:
        sheet, area = locate(self._draft.book.places, block)
        cells = f'skiprows={area.top}, nrows={area.height}, usecols="{letters(area.left)}:{letters(area.right)}"'
        return f"pd.read_excel(path, {_quoted(sheet)}, header=None, {cells}{more})"

    def _r_cells(self, block: Block, kind: str) -> str:
        sheet, area = locate(self._draft.book.places, block)
        return f'readxl::read_excel(path, {_quoted(sheet)}, "{area.a1()}", col_names = FALSE, col_types = "{kind}")'


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
