"""Verifying, setting and grading."""

import xlcluster
from tests.benchmarks.timing import command, table


def measure(folder):
    example = command("example", "xyz", "-o", folder / "xyz.xlsx", "--force", repeats=5).seconds
    (folder / "class.txt").write_text("\n".join(f"Student {number}" for number in range(200)))
    figures = {}
    for method in ("kmeans", "sequential", "hierarchical"):
        out = folder / method
        setting = command("exercise", method, table(folder, 150, 4, 3), "--students", folder / "class.txt", "-o", out)
        grading = command("grade", out, out / "keys", "-o", out / "marks.xlsx")
        figures[f"setting 200 {method} exercises / one example (goal <= 60)"] = setting.seconds / example
        figures["grading them / one example (goal <= 60)" + f", {method}"] = grading.seconds / example
    iris = xlcluster.example("iris").save(folder / "iris.xlsx", force=True)
    slow, fast = command("verify", iris, "--engine", "formulas"), command("verify", iris, repeats=3)
    return figures | {"verifying iris: formulas / formualizer (goal >= 20)": slow.seconds / fast.seconds}
