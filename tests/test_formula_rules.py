"""The rules that stand in for Excel can fail, and pass what Excel documents."""

import pytest

from tests.formula_rules import check_formula


@pytest.mark.parametrize(
    ("formula", "fault"),
    [
        ("SOMA(A1)", "Excel 2016"),
        ("MINIFS(A1:A2,A1:A2,1)", "Excel 2016"),
        ("_xlfn.MINIFS(A1:A2,A1:A2,1)", "Excel 2016"),
        ("ISFORMULA(A1)", "Excel 2016"),
        ("SUM(A1;A2)", "missing"),
        ("SUM({1,2})", "out of place"),
        ("1+" * 5000 + "1", "too long"),
        ("SUM(" * 65 + "1" + ")" * 65, "64 levels"),
        ("SUM(" + "1," * 255 + "1)", "255 arguments"),
        ('"' + "😀" * 128 + '"', "255 characters"),
        ("CHOOSE(1" + ",1" * 31 + ")", "30 choices"),
        ("SUM(1))", "after its end"),
        ("A1:A5", "whole range"),
        ("MIN(A1:A5+1)", "intersect"),
        ("SUM(ABS(A1:A5))", "intersect"),
        ("SUM(table*2)", "intersect"),
        ("MATCH(1,(A1:A5<2)*1,0)", "intersect"),
        ("SUM(A1:INDEX(A1:A5,2)*2)", "intersect"),
        ("SUMPRODUCT(IF(A1:A5>0,1,0))", "intersect"),
        ("SUMPRODUCT(IFERROR(A1:A5,0))", "intersect"),
        ("SUMPRODUCT(INDEX(A1:A5,B1:B5))", "intersect"),
        ("SUMPRODUCT(COUNTIF(A1:A5*1,1))", "only cells"),
    ],
)
def test_what_excel_refuses_or_calculates_otherwise(formula, fault):
    with pytest.raises(AssertionError, match=fault):
        check_formula(formula, {"table"})


@pytest.mark.parametrize(
    "formula",
    [
        "IF(N5<=P5*leeway+margin,1,2)",
        "IF(AND(N3:INDEX(N3:N12,ROWS(N3:N12))),1,0)",
        "SUMPRODUCT(MATCH(1,('It''s 1'!A1:C1<=-1E-9)*1,0))",
        'IF(A1="a;{",SUMPRODUCT(MIN(table+(B1:B5=0)*1E+300)),NA())',
        "SUMPRODUCT(_xlfn.ISFORMULA(Data!$A$1:$B$2)*1)",
    ],
)
def test_what_excel_takes(formula):
    check_formula(formula, {"table"})
