"""The `diseases` command: a case in, a differential out."""

import json

from rich.console import Console, RenderableType
from rich.text import Text

from symptomine.queries.find_diseases import TOOL, Diseases
from symptomine.settings import Settings
from symptomine_server.cli.command import Add, Options
from symptomine_server.cli.tables import _cited, _quote, _table
from symptomine_server.cli.tools import _call, add_arguments, given_for
from symptomine_server.terminal import plain


def add_commands(add: Add) -> None:
    add_arguments(add("diseases", TOOL.title, _run), TOOL.arguments, ("symptoms",))


def _run(settings: Settings, options: Options) -> int:
    result = _call(settings, TOOL.name, given_for(TOOL.name, options))
    if options.json:
        print(json.dumps(result.as_json(), indent=2))
    else:
        for block in (*_diseases(result), *(plain(note, "dim") for note in result.notes)):
            Console(highlight=False).print(block)
    return 0


def _diseases(result: Diseases) -> list[RenderableType]:
    heading = ", ".join(
        [*(s.name for s in result.symptoms), *(f"no {s.name.lower()}" for s in result.absent)]
    )
    table = _table("Disease", "Score", "Evidence")
    for disease in result.diseases:
        name = plain(disease.name, "bold") + plain(f"\n{disease.id}", "not bold dim")
        lines = [
            plain(f"{'Against, ' * quote.absent}{quote.symptom}: ", "green")
            + _quote(quote, quote.disease_id)
            for quote in disease.evidence
        ]
        lines += [
            plain(f"{'Against, ' * cited.absent}{cited.symptom}: ", "green") + _cited([cited])
            for cited in disease.cited
        ]
        lines += [plain(f"Not matched: {', '.join(disease.not_matched)}", "yellow")] * bool(
            disease.not_matched
        )
        table.add_row(name, f"{disease.score:.1f}", Text("\n").join(lines))
    return [plain(heading, "bold"), *([table] if result.diseases else [])]
