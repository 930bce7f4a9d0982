"""The report's topics. Each reads a game's tables, and gives what it finds there."""

from analyzer.studies.balance.findings import Figures, Finding, ranked
from analyzer.studies.balance.topics import cards, fairness, rates, rules, skill


def find_all(figures: Figures) -> list[Finding]:
    """List the findings of every topic, in the order of the page."""
    topics = rules, rates, fairness, cards, skill
    return ranked([finding for topic in topics for finding in topic.findings(figures)])
