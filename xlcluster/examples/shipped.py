"""The ready-made workbooks of the repository. `python -m xlcluster.examples.shipped` writes them again."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from xlcluster.building import save_plan
from xlcluster.examples.catalogue import EXAMPLES, example
from xlcluster.examples.template import TEMPLATES
from xlcluster.language import Language
from xlcluster.plan import Plan


def shipped() -> Iterator[tuple[Path, Plan]]:
    for code in ("en", "pt"):
        for template in TEMPLATES.values():
            plan = template(Language(code))
            yield Path("templates", f"{plan.settings.method}-{code}.xlsx"), plan
        for name in EXAMPLES:
            yield Path("sample_workbooks", f"{name}-{code}.xlsx"), example(name, code).plan


if __name__ == "__main__":
    for path, plan in shipped():
        path.parent.mkdir(exist_ok=True)
        print(save_plan(plan, path, force=True))
