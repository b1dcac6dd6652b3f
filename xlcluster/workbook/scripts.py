"""The Python and R that repeat a workbook's run. They read its own cells, so they follow edits."""

from __future__ import annotations

import json

from xlcluster.grid.blocks import Block
from xlcluster.grid.resolving import locate
from xlcluster.notation.addresses import letters
from xlcluster.workbook.draft import Draft

# For each scale: scikit-learn's transformer, and R's centre and spread of a column x.
_SCALES = {
    "none": ("FunctionTransformer", "c(0, 1)"),
    "zscore": ("StandardScaler", "c(mean(x), sqrt(mean((x - mean(x))^2)))"),
    "range": ("MinMaxScaler", "c(min(x), max(x) - min(x))"),
}


class Scripts:
    """Both begin by reading the points into X, scaled. A method then adds its own lines."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.named = draft.book.named()
        path = _quoted(draft.say("about.file_name"))
        self.python = [f"import pandas as pd; path = {path}"]
        self.r = [f"path <- {path}"]
        self.read("X", self.named["input_data"])
        if draft.settings.fills_gaps:
            self.python.append("X = pd.DataFrame(X); X = X.fillna(X.mean()).to_numpy()")
            self.r.append("X <- apply(X, 2, function(x) replace(x, is.na(x), mean(x, na.rm = TRUE)))")
        if draft.settings.scaled:
            self._choose_scaling()
            self.scale("X")

    def read(self, variable: str, block: Block) -> None:
        """Read a block of numbers as a matrix, without any spare rows and columns."""
        has_spare = self._draft.settings.spare_room
        tidy = '.dropna(how="all").dropna(how="all", axis=1)' if has_spare else ""
        self.python.append(f"{variable} = {self._python_cells(block)}{tidy}.to_numpy(float)")
        self.r.append(f"{variable} <- as.matrix({self._r_cells(block, 'numeric')})")
        if has_spare:
            filled = f"!is.na({variable})"
            self.r.append(f"{variable} <- {variable}[rowSums({filled}) > 0, colSums({filled}) > 0, drop = FALSE]")

    def scale(self, variable: str) -> None:
        """Scale a matrix as the data is scaled."""
        if self._draft.settings.scaled:
            self.python.append(f"{variable} = scaler.transform({variable})")
            self.r.append(f"{variable} <- scale({variable}, by[1, ], by[2, ])")

    def _choose_scaling(self) -> None:
        menu = self.named["input_scale"]
        labels = {code: _quoted(self._draft.say(f"live.scales.{code}")) for code in _SCALES}
        scalers = ", ".join(f"{labels[code]}: pre.{scaler}()" for code, (scaler, _) in _SCALES.items())
        self.python += [
            f"scaling = {self._python_cells(menu)}.iat[0, 0]",
            "import sklearn.preprocessing as pre",
            f"scaler = {{{scalers}}}[scaling].fit(X)",
        ]
        cases = ", ".join(f"{labels[code]} = {figures}" for code, (_, figures) in _SCALES.items())
        self.r += [
            f"scaling <- {self._r_cells(menu, 'text')}[[1]]",
            f"by <- apply(X, 2, function(x) switch(scaling, {cases}))",
            "by[2, by[2, ] == 0] <- 1",
        ]

    def _python_cells(self, block: Block) -> str:
        sheet, area = locate(self._draft.book.places, block)
        cells = f'skiprows={area.top}, nrows={area.height}, usecols="{letters(area.left)}:{letters(area.right)}"'
        return f"pd.read_excel(path, {_quoted(sheet)}, header=None, {cells})"

    def _r_cells(self, block: Block, kind: str) -> str:
        sheet, area = locate(self._draft.book.places, block)
        return f'readxl::read_excel(path, {_quoted(sheet)}, "{area.a1()}", col_names = FALSE, col_types = "{kind}")'


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
