"""Results as a person reads them in a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from symptomine.curation.comparison import Group
from symptomine.queries.citations import Cited, Evidence, Judgement
from symptomine.queries.compare_diseases import Comparison
from symptomine.queries.compare_with_curated import Differences
from symptomine.queries.corpus_status import Status
from symptomine.queries.details import Condition, PooledFrequency
from symptomine.queries.explain_association import Explanation
from symptomine.queries.find_conditions import Conditions
from symptomine.queries.find_symptoms import Symptom, Symptoms
from symptomine.queries.mine_patterns import Patterns
from symptomine.queries.notes import count
from symptomine.queries.search_evidence import Matches
from symptomine.vocabulary.roles import Role
from symptomine_server.terminal import plain


def show(
    result: Symptoms
    | Comparison
    | Explanation
    | Conditions
    | Patterns
    | Matches
    | Status
    | Differences,
) -> None:
    console = Console(highlight=False)
    match result:
        case Symptoms():
            blocks = _symptoms(result)
        case Comparison():
            blocks = _comparison(result)
        case Explanation():
            blocks = _explanation(result)
        case Differences():
            blocks = _differences(result)
        case Conditions():
            heading = plain(f"{result.disease.name}: {count(result.total, 'condition')}", "bold")
            blocks = [heading, *_conditions(result.conditions, result.disease.id)]
        case Patterns():
            blocks = _patterns(result)
        case Matches():
            blocks = [plain(count(result.total, "result"), "bold"), *_quotes(result.evidence)]
        case Status():
            fields = result.model_dump(exclude={"notes", "versions", "packs"}) | result.versions
            fields |= {f"pack {name}": documents for name, documents in result.packs.items()}
            blocks = [fact_table(fields)]
    for block in (*blocks, *(plain(note, "dim") for note in result.notes)):
        console.print(block)


def new_table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, leading=1, pad_edge=False)
    for number, header in enumerate(headers):
        table.add_column(
            header, overflow="fold", max_width=24 if not number and header != "Pattern" else None
        )
    return table


def fact_table(facts: dict[str, object]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for name, value in facts.items():
        shown = f"{value:,}" if isinstance(value, int) and value > 9999 else value
        grid.add_row(plain(name.replace("_", " "), "dim"), plain("-" if value is None else shown))
    return grid


def quote_text(evidence: Evidence, asked: str | None = None) -> Text:
    text = plain(evidence.sentence)
    if evidence.symptom_text:
        text.highlight_words([evidence.symptom_text], "bold")
    facts = [evidence.document, evidence.year]
    if evidence.disease_id != asked:
        facts.append(evidence.disease)
    if evidence.stance != "supports":
        facts.append(evidence.stance)
    facts += [evidence.treatment, *evidence.groups]
    if evidence.review:
        facts.append(_judged(evidence.review))
    if evidence.preclinical:
        facts.append("animal or cell study")
    source = plain(", ".join(str(fact) for fact in facts if fact), "cyan")
    if evidence.disease_named_in:
        source += plain(f" (disease named in: {evidence.disease_named_in})", "dim")
    return Text("\n").join([text, source])


def citation_text(citations: Sequence[Cited]) -> Text:
    def source(cited: Cited) -> str:
        facts = [cited.year, cited.disease, cited.stance != "supports" and cited.stance]
        given = ", ".join(str(fact) for fact in facts if fact)
        return f"{cited.document} ({given})" if given else cited.document

    return plain("Cited, sentence not stored: ", "dim") + plain(
        "; ".join(map(source, citations)), "not dim cyan"
    )


def _quotes(quotes: list[Evidence], asked: str | None = None) -> list[RenderableType]:
    table = new_table("Stance", "Quote")
    for evidence in quotes:
        table.add_row(evidence.stance or "-", quote_text(evidence, asked))
    return [table] if quotes else []


def _symptom(symptom: Symptom) -> Text:
    name = plain(symptom.name, "bold")
    if symptom.plain_name:
        name += plain(f"\n{symptom.plain_name}", "not bold")
    name += plain(f"\n{symptom.id}", "not bold dim")
    stated = "; ".join(source.frequency for source in symptom.curated_in if source.frequency)
    curated = f"\ncurated in HPO{f': {stated}' if stated else ''}"
    name += plain(curated * symptom.curated, "not bold dim")
    name += plain("\none case" * symptom.one_patient, "not bold yellow")
    if symptom.pooled_frequency:
        name += plain(f"\n{_pooled(symptom.pooled_frequency)}", "not bold")
    if symptom.review:
        name += plain(f"\n{_judged(symptom.review)}", "not bold green")
    return name + plain("\ndoubtful" * symptom.doubtful, "not bold yellow")


def _judged(review: Judgement) -> str:
    return f"{review.decision}ed by {review.by} on {review.date}"


def _differences(result: Differences) -> list[RenderableType]:
    disease, against = result.disease, ", ".join(result.curated_ids) or "nothing"
    heading = f"{disease.name} ({disease.id}), against {against} in HPO {result.annotations}"
    blocks: list[RenderableType] = [plain(heading, "bold"), plain(_pairs(result.totals))]
    for group in get_args(Group):
        table = new_table(group.replace("_", " ").capitalize(), "Papers", "Evidence")
        for row in getattr(result, group):
            curated = "; ".join(f"{c.name} in {c.source}" for c in row.curated_as)
            lines = [
                plain(line, "yellow")
                for line in (row.reason, curated and f"Curated: {curated}")
                if line
            ]
            lines += [quote_text(evidence, disease.id) for evidence in row.evidence]
            table.add_row(_symptom(row), str(row.papers), Text("\n").join(lines))
        blocks += [table] if table.row_count else []
    return [*blocks, *[plain(f"Not found: {', '.join(result.not_found)}")] * bool(result.not_found)]


def _symptoms(result: Symptoms) -> list[RenderableType]:
    disease = result.disease
    blocks: list[RenderableType] = [
        plain(f"{disease.name} ({disease.id}): {count(result.papers, 'paper')}", "bold")
    ]
    # The published methods are shown in their own order, which is what they are compared by.
    roles = get_args(Role) if result.method == "default" else [None]
    for role in roles:
        table = new_table(f"{role or 'symptom'}s".capitalize(), "Score", "Papers", "Evidence")
        for symptom in (s for s in result.symptoms if role in (None, s.role)):
            backing = _backing(symptom, disease.id)
            table.add_row(_symptom(symptom), f"{symptom.score:.3f}", str(symptom.papers), backing)
        blocks += [table] if table.row_count else []
    if result.together:
        table = new_table("Together", "Papers", "Evidence")
        for itemset in result.together:
            names = plain("\n".join(symptom.name for symptom in itemset.symptoms))
            table.add_row(names, str(itemset.papers), quote_text(itemset.evidence[0], disease.id))
        blocks.append(table)
    return blocks


def _backing(symptom: Symptom, disease: str) -> Text:
    lines = [quote_text(evidence, disease) for evidence in symptom.evidence]
    lines += [citation_text(symptom.cited)] if symptom.cited else []
    if symptom.curated_in and not lines:
        sources = "; ".join(dict.fromkeys(source.id for source in symptom.curated_in))
        lines.append(plain("From curators: ", "dim") + plain(sources, "not dim cyan"))
    return Text("\n").join(lines)


def _comparison(result: Comparison) -> list[RenderableType]:
    first, second = result.first, result.second
    blocks: list[RenderableType] = [plain(f"{first.name} against {second.name}", "bold")]
    sides = (first, second, result.favours_first), (second, first, result.favours_second)
    for own, other, differences in sides:
        table = new_table("Finding", "Papers", "Evidence")
        for row in differences:
            papers = f"{row.papers} of {own.papers}, against {row.other.papers} of {other.papers}"
            table.add_row(_symptom(row), papers, _backing(row, own.id))
        blocks += [
            plain(f"Favours {own.name}", "bold"),
            table if differences else plain("Nothing."),
        ]
    table = new_table("Shared", "In the first", "In the second")
    for line in result.shared:
        table.add_row(_symptom(line), _backing(line, first.id), _backing(line.second, second.id))
    return blocks + [table] * bool(result.shared)


def _explanation(result: Explanation) -> list[RenderableType]:
    facts: dict[str, object] = {"verdict": f"{result.verdict}. {result.reason}"}
    if result.review:
        facts["review"] = f"{_judged(result.review)}. {result.review.note or ''}"
    facts["papers"] = _pairs(result.papers)
    facts["from subtypes"] = result.inherited_papers
    if result.score:
        facts["score"] = f"{result.score.value}, rank {result.score.rank}"
        facts["score parts"] = _pairs(result.score.parts)
    if result.rule:
        facts["co-occurrence"] = _pairs(result.rule.model_dump())
    facts["by year"] = _pairs(result.papers_by_year) or None
    sources = "; ".join(f"{s.id} {s.frequency or ''}".strip() for s in result.curated_in)
    facts["curated in HPO"] = sources or ("yes" if result.curated else "no")
    facts["role"] = result.role
    facts["frequency"] = result.pooled_frequency and _pooled(result.pooled_frequency)
    studies = new_table("Frequency", "Quote")
    for study in result.frequencies:
        counted = f" ({study.n}/{study.total})" * bool(study.n and study.total)
        group = f"\nonly: {study.group}" if study.group else ""
        studies.add_row(
            plain(f"{study.percent:g}%{counted}{group}"),
            quote_text(study.evidence[0], result.disease.id),
        )
    heading = " in ".join(f"{c.name} ({c.id})" for c in (result.symptom, result.disease))
    return [
        plain(heading, "bold"),
        fact_table(facts),
        *_quotes(result.evidence, result.disease.id),
        *([citation_text(result.cited)] if result.cited else []),
        *([studies] if result.frequencies else []),
        *_conditions(result.conditions, result.disease.id),
    ]


def _pooled(pool: PooledFrequency) -> str:
    spread = f"{pool.low:g}–{pool.high:g}% in {pool.studies} studies"
    return f"{pool.percent:g}% ({spread if pool.studies > 1 else '1 study'})"


def _conditions(conditions: list[Condition], asked: str) -> list[RenderableType]:
    table = new_table("Symptom", "Condition", "Papers", "Evidence")
    for row in conditions:
        condition = plain(row.condition, "bold") + plain(
            f"\n{row.type} {row.id or ''}", "not bold dim"
        )
        quotes = Text("\n").join(quote_text(evidence, asked) for evidence in row.evidence)
        table.add_row(plain(row.symptom.name), condition, str(row.papers), quotes)
    return [table] if conditions else []


def _patterns(result: Patterns) -> list[RenderableType]:
    patterns = new_table("Pattern", "Support", "Strength", "Example")
    for row in result.patterns:
        strength = f"{row.strength}\n{'reviewed' if row.reviewed else row.slot_share}"
        quotes = Text("\n").join(map(quote_text, row.evidence))
        patterns.add_row(plain(" ".join(row.items), "bold"), str(row.support), strength, quotes)
    terms = new_table("New term", "Papers", "Nearest known", "Example")
    for term in result.new_terms:
        name = plain(term.term, "bold") + plain(f"\n{term.kind}", "not bold dim")
        nearest = plain(f"{term.nearest.name}\n{term.nearest.id}" if term.nearest else "-")
        terms.add_row(name, str(term.papers), nearest, quote_text(term.evidence[0]))
    return [table for table in (patterns, terms) if table.row_count]


def _pairs(values: Mapping[Any, object]) -> str:
    return ", ".join(f"{name}: {value}" for name, value in values.items())
