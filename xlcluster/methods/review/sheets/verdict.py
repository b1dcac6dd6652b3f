"""What the summary says of the labels. Its status begins with OK only when nothing is wrong with them."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, echo
from xlcluster.methods.review import ReviewSettings
from xlcluster.methods.review.sheets.comparing import Comparison
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.answers.sampled import sampled_silhouettes
from xlcluster.workbook.answers.summary import Front, Notice, stale_start_notices
from xlcluster.workbook.draft import Draft, Words
from xlcluster.workbook.inputs.space import Space


def front_of_review(
    draft: Draft, settings: ReviewSettings, space: Space, members: Membership, misplaced: Block, comparison: Comparison
) -> Front:
    figures = [misplaced, comparison.sse, comparison.best_sse, comparison.agreement]
    notices = []
    if settings.silhouette_rows:
        runs = {settings.clusters: members.final}
        (silhouette,) = sampled_silhouettes(draft, space, runs, settings.silhouette_rows)
        silhouette.name = "result_silhouette"
        figures.append(silhouette)
    if 0 < settings.silhouette_rows < settings.rows:
        words = draft.words("silhouette_of_sample", count=settings.silhouette_rows, total=settings.rows)
        notices.append(Notice(f"{space.data.row_count}>{settings.silhouette_rows}", True, words))
    return Front(
        success=_verdict(draft, misplaced, comparison.is_as_good),
        facts=[echo(figure, when=[draft.checks.ok]) for figure in figures],
        notices=[*notices, *stale_start_notices(draft, space, f"xlcluster {settings.method} …")],
    )


def _verdict(draft: Draft, misplaced: Block, is_as_good: Block) -> Words:
    unstable = draft.words("review_unstable", count=misplaced)
    beaten = draft.words("review_beaten")
    sound = draft.words("review_sound")
    formula = f"IF({misplaced}>0,{unstable.formula},IF({is_as_good}=1,{sound.formula},{beaten.formula}))"
    shown = unstable if np.nan_to_num(misplaced.value) else sound if is_as_good.value == 1 else beaten
    return Words(formula, shown.value)
