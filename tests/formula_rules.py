"""What a stored formula must obey to mean the same in Excel 2016 as in the engines that the tests run."""

import re
from enum import Enum

# The functions that workbooks may use, none newer than Excel 2016, by their arguments. The last letter repeats.
#   v  one value: a range here is cut down to the formula's own row or column, unless an array is being calculated
#   r  a range, taken whole; arithmetic in it is still cut down
#   c  a range of cells, and never a calculated array
#   a  an array: whatever stands here is calculated over whole ranges
#   s  one value, even within an array
_ARGUMENTS = {
    "v": "ABS ADDRESS CHAR CHIDIST EXP FDIST INT ISERROR ISNUMBER ISTEXT LEFT LEN LN LOG10 LOWER MID MOD NA NOT POWER "
    "REPT RIGHT ROUND ROUNDUP SIGN SIN SQRT TRIM _xlfn.ISFORMULA",
    "r": "AND AVERAGE COLUMNS COUNT COUNTA DEVSQ MAX MEDIAN MIN OR PRODUCT ROWS STDEV STDEVP SUM SUMSQ VARP",
    "rv": "LARGE QUARTILE SMALL",
    "rs": "INDEX",
    "vrv": "MATCH",
    "vcv": "RANK",
    "c": "COLUMN COUNTBLANK ROW",
    "cv": "COUNTIF",
    "cvc": "AVERAGEIF SUMIF",
    "cv" * 20: "COUNTIFS",
    "c" + "cv" * 20: "AVERAGEIFS SUMIFS",
    "a": "CORREL FREQUENCY SUMPRODUCT SUMXMY2",
    "s": "CHOOSE IF IFERROR N",
}
FUNCTIONS = {name: kinds for kinds, names in _ARGUMENTS.items() for name in names.split()}

_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"]|"")*")
    |(?P<cell>(?:(?:'(?:[^']|'')+'|\w+)!)?\$?[A-Z]{1,3}\$?\d+)(?![\w(.])
    |(?P<function>[^\W\d][\w.]*)\(
    |(?P<name>[^\W\d][\w.]*)
    |(?P<number>(?:\d+\.?\d*|\.\d+)(?:[Ee][-+]?\d+)?)
    |(?P<operator>[-+*/^&=<>]+)
    |(?P<mark>[(),:])
    |(?P<foreign>.)""",
    re.VERBOSE | re.DOTALL,
)


class Size(Enum):
    ONE = "one value"
    RANGE = "a range"
    ARRAY = "a calculated array"


def check_formula(formula, range_names=()):
    """`formula` has no `=`. `range_names` are the defined names of more than one cell."""
    assert len(formula) < 8192, f"too long: {formula[:80]}"
    walk = _Walk(formula, range_names)
    size = walk.expression(in_array=False, depth=0)
    walk.require(walk.next_mark() is None, "text after its end")
    walk.require(size is Size.ONE, "a cell cannot show a whole range")


class _Walk:
    """Goes through a formula, and finds how many values each part gives."""

    def __init__(self, formula, range_names):
        self._formula = formula
        self._range_names = range_names
        self._tokens = list(_TOKEN.finditer(formula))[::-1]

    def require(self, holds, fault):
        assert holds, f"{fault}: {self._formula[:400]}"

    def next_mark(self):
        return self._tokens[-1][0] if self._tokens else None

    def expression(self, in_array, depth):
        has_operator = self._skip_operator()
        sizes = [self._operand(in_array, depth)]
        while self._skip_operator():
            has_operator = True
            sizes.append(self._operand(in_array, depth))
        if not has_operator or set(sizes) == {Size.ONE}:
            return sizes[0]
        self.require(in_array, "Excel would intersect this arithmetic over a range")
        return Size.ARRAY

    def _skip_operator(self):
        is_operator = bool(self._tokens and self._tokens[-1]["operator"])
        if is_operator:
            self._tokens.pop()
        return is_operator

    def _take(self, mark):
        self.require(self.next_mark() == mark, f"{mark} is missing")
        self._tokens.pop()

    def _operand(self, in_array, depth):
        size = self._atom(in_array, depth)
        while self.next_mark() == ":":
            self._take(":")
            self._atom(in_array, depth)
            size = Size.RANGE
        return size

    def _atom(self, in_array, depth):
        self.require(self._tokens, "it ends too soon")
        token = self._tokens.pop()
        if token["function"]:
            return self._call(token["function"], in_array, depth + 1)
        if token[0] == "(":
            size = self.expression(in_array, depth)
            self._take(")")
            return size
        self.require(token.lastgroup in ("text", "cell", "name", "number"), f"{token[0]!r} is out of place")
        self.require(len((token["text"] or "").encode("utf-16-le")) <= 2 * 257, "text over 255 characters")
        return Size.RANGE if token["name"] in self._range_names else Size.ONE

    def _call(self, name, in_array, depth):
        self.require(name in FUNCTIONS, f"{name} is not among the functions known to be in Excel 2016")
        self.require(depth <= 64, "over 64 levels")
        kinds = FUNCTIONS[name]
        result = Size.ARRAY if name == "FREQUENCY" else Size.ONE
        count = 0
        while self.next_mark() != ")":
            if count:
                self._take(",")
            kind = kinds[min(count, len(kinds) - 1)]
            size = self.expression(kind == "a" or (in_array and kind != "s"), depth)
            count += 1
            self.require(kind != "c" or size is not Size.ARRAY, f"{name} takes only cells")
            if size is not Size.ONE and (kind in "vs" or name in ("ROW", "COLUMN")):
                self.require(in_array and kind != "s", f"Excel would intersect a range given to {name}")
                result = Size.ARRAY
        self._take(")")
        self.require(count <= 255, "over 255 arguments")
        self.require(name != "CHOOSE" or count - 1 <= 30, "over 30 choices, which LibreOffice cannot calculate")
        return result
