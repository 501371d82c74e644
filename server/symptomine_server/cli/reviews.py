"""`review`: where a person decides."""

import getpass
from pathlib import Path

from symptomine.curation import saved_reviews
from symptomine.curation.reviewing import decide, settle, summary_of
from symptomine.decoding import decoded
from symptomine.errors import SymptomineError
from symptomine.export.output_files import replacing
from symptomine.library import Library
from symptomine.queries import record_review
from symptomine.queries.notes import count
from symptomine.settings import Settings
from symptomine.store.reviews import Review, Status, in_force, waiting
from symptomine_server.cli.command import Add, Options, between, report, working

_ACTIONS = ("list", "confirm", "undo", "accept", "reject", "export", "import")
_FIELDS = {n: f for n, f in record_review.PersonsReview.model_fields.items() if n != "decision"}


def add_commands(add: Add) -> None:
    parser = add("review", "Decide on symptoms, quotes, papers, terms and patterns", _review)
    option = parser.add_argument
    option("action", nargs="?", default="list", choices=_ACTIONS, help="Default: list what waits.")
    option(
        "targets",
        nargs="*",
        metavar="ID|FILE",
        help="Review ids for confirm and undo; a file for export and import.",
    )
    option("--all", action="store_true", help="List the decided reviews too.")
    for name, field in _FIELDS.items():
        option(f"--{name.replace('_', '-')}", help=field.description)
    option("--by", help="Your name or ORCID. Default: your login.")
    option("--web", action="store_true", help="Decide on a page in your browser.")
    option("--port", type=between(int, 0, 65535), default=0, help="For --web. Default: a free one.")


def _review(settings: Settings, options: Options) -> int:
    action, targets = options.action, options.targets
    by = " ".join((options.by or "").split()) or getpass.getuser()
    given = {name: value for name in _FIELDS if (value := getattr(options, name))}
    stray = [name for name in given if name != "note" or action not in ("confirm", "undo")]
    if action not in ("accept", "reject") and stray:
        raise SymptomineError(f"--{stray[0].replace('_', '-')} goes with accept and reject.")
    if options.web and action != "list":
        raise SymptomineError("--web takes no action: decide on the page.")
    if action in ("export", "import"):
        if len(targets) != 1:
            raise SymptomineError(f"{action} takes one file.")
        return (_export if action == "export" else _import)(settings, options, Path(targets[0]))
    ids = [int(target) for target in targets if target.isdecimal()]
    if len(ids) < len(targets) or bool(ids) != (action in ("confirm", "undo")):
        raise SymptomineError("confirm and undo take review ids, and the other actions do not.")
    if options.web:
        from symptomine_server.review.server import serve_page

        serve_page(settings, options.port, by)
        return 0
    with working(settings) as (library, progress):
        if action in ("accept", "reject"):
            review = record_review.persons_review(library, {"decision": action, **given}, by)
            reviews, annotated = decide(library, review, by, progress)
        elif ids:
            status: Status = "undone" if action == "undo" else "confirmed"
            reviews, annotated = settle(library, ids, status, by, progress, options.note)
        else:
            reviews, annotated = library.reviews if options.all else waiting(library.reviews), 0
        lines = _describe(library, reviews)
    if action != "list" and any(review.subject == "term" for review in reviews):
        lines.append(f"{annotated:,} documents annotated again.")
    result = {"reviews": list(map(_as_json, reviews)), "annotated": annotated}
    report(options, result, "\n".join(lines) or "No review waits.")
    return 0


def _export(settings: Settings, options: Options, file: Path) -> int:
    with working(settings) as (library, _):
        # With the wrong --index, this would put an empty file in the place of a year's work.
        earlier = _read(file, "replaced") if file.is_file() and file.stat().st_size else []
        if lacking := saved_reviews.unknown_to(library, earlier):
            raise SymptomineError(
                f"{file} holds {count(lacking, 'review')} that this index lacks. Import it first, "
                "or choose another name."
            )
        text, exported = saved_reviews.export_reviews(library)
    with replacing(file) as output:
        output.write(text.encode())
    report(options, {"exported": exported}, f"{count(exported, 'review')} saved in {file}")
    return 0


def _import(settings: Settings, options: Options, file: Path) -> int:
    reviews = _read(file, "imported")
    with working(settings) as (library, progress):
        merge = saved_reviews.import_reviews(library, reviews, progress)
        counts = {name: getattr(merge, name) for name in ("added", "updated", "unchanged")}
        lines = [", ".join(f"{number:,} {name}" for name, number in counts.items())]
        lines[0] += f", {count(len(merge.conflicts), 'conflict')}"
        described = iter(_describe(library, [r for pair in merge.conflicts for r in pair]))
        for stands, overridden in zip(described, described, strict=True):
            lines += ["Conflict, in which the later stands:", f"  {stands}", f"  {overridden}"]
    if merge.lapsed:
        lines.append(
            f"Not applied, for want of their paper, sentence or term: {len(merge.lapsed):,}. "
            "`symptomine review --all` says which."
        )
    conflicts = [{"stands": _as_json(a), "overridden": _as_json(b)} for a, b in merge.conflicts]
    result = counts | {"conflicts": conflicts, "not_applied": len(merge.lapsed)}
    report(options, result | {"annotated": merge.annotated}, "\n".join(lines))
    return 0


def _read(file: Path, purpose: str) -> list[Review]:
    try:
        with file.open("rb") as stream:
            content = stream.read(saved_reviews.MAX_BYTES + 1)
        if len(content) > saved_reviews.MAX_BYTES:
            raise ValueError(f"it is over {saved_reviews.MAX_BYTES // 10**6} MB")
        return saved_reviews.read_reviews(decoded(content))
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise SymptomineError(f"{file} was not {purpose}: {reason}.") from error


def _as_json(review: Review) -> dict[str, object]:
    return review.model_dump(exclude_defaults=True)


def _describe(library: Library, reviews: list[Review]) -> list[str]:
    applied = {review.id for review in in_force(library.reviews)}
    lines = []
    for review in reviews:
        last = review.history[-1]
        line = f"{review.id}: {summary_of(library.vocabulary, review)}; "
        if review.reason:
            line += f"{review.status}. {review.reason} Last handled"
        elif review.status == "confirmed" and review.id not in applied:
            line += "overridden since; confirmed"
        else:
            line += review.status
        line += f" by {last.by} on {last.at[:10]}" + f"; note: {review.note}" * bool(review.note)
        # On one line, so that a note cannot pass for another review.
        lines.append(" ".join(line.split()))
    return lines
