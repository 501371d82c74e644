"""The `diseases` command: a case in, a differential out."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console, RenderableType
from rich.text import Text

from symptomine.decoding import UNDECODABLE, decoded
from symptomine.differential.phenopacket import MAX_BYTES, read_phenopacket
from symptomine.errors import SymptomineError
from symptomine.queries.find_diseases import TOOL, Diseases
from symptomine.queries.suggested_disease import Disease, Entry
from symptomine.settings import Settings
from symptomine_server.cli.command import Add, Options
from symptomine_server.cli.tables import citation_text, fact_table, new_table, quote_text
from symptomine_server.cli.tools import add_arguments, call_tool, given_for
from symptomine_server.terminal import plain


def add_commands(add: Add) -> None:
    parser = add("diseases", TOOL.title, _run)
    add_arguments(parser, TOOL.arguments, ("symptoms",))
    parser.add_argument("--note", metavar="FILE", help="A case as text, or - for stdin.")
    parser.add_argument("--phenopacket", metavar="FILE", help="GA4GH JSON, or - for stdin.")


def _run(settings: Settings, options: Options) -> int:
    given = given_for(TOOL.name, options)
    if options.note:
        try:
            given["text"] = "\n\n".join([decoded(_read(options.note)), options.text or ""])
        except UnicodeError as error:
            raise SymptomineError(f"{options.note} cannot be read: {UNDECODABLE}.") from error
    if options.phenopacket:
        for name, value in read_phenopacket(_read(options.phenopacket)).items():
            own = given.get(name)
            given[name] = value + (own or []) if isinstance(value, list) else own or value
    result = call_tool(settings, TOOL.name, given)
    if options.json:
        print(json.dumps(result.as_json(), indent=2))
    else:
        console = Console(highlight=False)
        for block in (*_blocks(result), *(plain(note, "dim") for note in result.notes)):
            console.print(block)
    return 0


def _read(name: str) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SymptomineError(f"{name} cannot be read: {error.strerror}.") from error


def _blocks(result: Diseases) -> Iterator[RenderableType]:
    yield plain(", ".join(finding.name for finding in result.symptoms), "bold")
    kinds = ("absent", "past", "uncertain", "someone_else")
    facts: dict[str, object] = {k: ", ".join(f.name for f in getattr(result, k)) for k in kinds}
    facts |= {"age": None if result.age is None else f"{result.age:g}", "sex": result.sex}
    facts["genes"] = ", ".join(result.genes)
    if any(facts.values()):
        yield fact_table({name: value for name, value in facts.items() if value})
    table = new_table("Disease", "Score", "Evidence")
    for disease in result.diseases:
        name = plain(disease.name, "bold") + plain(f"\n{disease.id}", "not bold dim")
        table.add_row(name, f"{disease.score:.1f}", Text("\n").join(_reasons(disease)))
    if result.diseases:
        yield table
    for question in result.ask_next:
        yield plain(f"Ask about: {question.name}", "bold") + plain(
            f" ({'; '.join(question.favours)})", "not bold"
        )


def _reasons(disease: Disease) -> Iterator[Text]:
    for quote in disease.evidence:
        yield _label(quote) + quote_text(quote, quote.disease_id)
    for cited in disease.cited:
        yield _label(cited) + citation_text([cited])
    for curated in disease.curated_in:
        facts = filter(None, [curated.source, curated.frequency, *curated.references])
        yield _label(curated) + plain(", ".join(facts), "cyan")
    for source, names in disease.also_in.items():
        marked = (f"{'Against, ' * (name in disease.against)}{name}" for name in names)
        yield plain(f"{'; '.join(marked)}: ", "green") + plain(source, "cyan")
    lists = {
        "Gene": disease.genes,
        "In its name or definition": disease.words,
        "Not matched": [name for name in disease.not_matched if name not in disease.near],
        "Unusual": disease.unusual,
        "Other forms": disease.other_forms,
    }
    yield from (plain(f"{k}: {', '.join(names)}", "yellow") for k, names in lists.items() if names)
    if disease.omitted:
        yield plain(f"{disease.omitted} more with --full", "dim")


def _label(entry: Entry) -> Text:
    form = f" (as {entry.found_as})" if entry.found_as else ""
    return plain(f"{'Against, ' * entry.absent}{entry.symptom}{form}: ", "green")
