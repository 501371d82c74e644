"""Every tool, in the order that clients list them."""

from typing import Any

from symptomine.queries import (
    add_literature,
    annotate_text,
    compare_diseases,
    compare_with_curated,
    corpus_status,
    explain_association,
    find_conditions,
    find_diseases,
    find_symptoms,
    lookup_concept,
    mine_patterns,
    record_review,
    search_evidence,
)
from symptomine.queries.tool import Tool

_TOOLS: list[Tool[Any, Any]] = [
    find_symptoms.TOOL,
    explain_association.TOOL,
    find_diseases.TOOL,
    compare_diseases.TOOL,
    find_conditions.TOOL,
    search_evidence.TOOL,
    annotate_text.TOOL,
    lookup_concept.TOOL,
    add_literature.TOOL,
    mine_patterns.TOOL,
    compare_with_curated.TOOL,
    record_review.TOOL,
    corpus_status.TOOL,
]
TOOLS = {tool.name: tool for tool in _TOOLS}
