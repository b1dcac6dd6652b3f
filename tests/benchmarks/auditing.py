"""Verifying, setting and grading."""

import xlcluster
from tests.benchmarks.timing import Figure, command, table


def measure(folder):
    example = command("example", "xyz", "-o", folder / "xyz.xlsx", "--force", repeats=5).seconds
    (folder / "class.txt").write_text("\n".join(f"Student {number}" for number in range(200)))
    for method in ("kmeans", "sequential", "hierarchical"):
        out = folder / method
        setting = command("exercise", method, table(folder, 150, 4, 3), "--students", folder / "class.txt", "-o", out)
        yield Figure(f"setting 200 {method} exercises / one example", setting.seconds / example, at_most=60)
        grading = command("grade", out, out / "keys", "-o", out / "marks.xlsx")
        yield Figure("grading them / one example", grading.seconds / example, at_most=60)
    iris = xlcluster.example("iris").save(folder / "iris.xlsx", force=True)
    slow = command("verify", iris, "--engine", "formulas")
    fast = command("verify", iris, repeats=3)
    yield Figure("verifying iris: formulas / formualizer", slow.seconds / fast.seconds, at_least=20)
