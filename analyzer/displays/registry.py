"""Which display shows each command's result."""

from dataclasses import replace
from typing import Any

from analyzer.displays import (
    advise,
    balance,
    compare,
    dry_run,
    exploit,
    learn,
    playtests,
    simulate,
    suggest,
    sweep,
    tournament,
    tune,
)
from analyzer.displays.privacy import without_private_texts
from analyzer.model.result_data import ResultData
from reports.exhibits import Exhibit
from reports.language import speaking

DISPLAYS: dict[str, Any] = {
    "advise": advise,
    "balance": balance,
    "compare": compare,
    "dry_run": dry_run,
    "exploit": exploit,
    "learn": learn,
    "playtests": playtests,
    "simulate": simulate,
    "suggest": suggest,
    "sweep": sweep,
    "tournament": tournament,
    "tune": tune,
}


def exhibits(result: ResultData) -> list[Exhibit]:
    """Each says where it comes from, since a chart may be passed on alone."""
    result = without_private_texts(result)
    source, title = " ".join([f"{result.heading}.", *result.notes]), result.document.get("title")
    with speaking(result.language):
        return [
            replace(
                each, source=each.source or source, heading=title or "", language=result.language
            )
            for each in DISPLAYS[result.command].exhibits(result)
        ]
