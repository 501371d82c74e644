"""`review`: where a person decides."""

import getpass

from symptomine.curation.reviewing import propose, settle
from symptomine.errors import SymptomineError
from symptomine.index.reviews import Review, Status, standing
from symptomine.queries import record_review
from symptomine.settings import Settings
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine_server.commands.command import Add, Options, report, working

_ACTIONS = ("list", "confirm", "undo", "accept", "reject")


def add_commands(add: Add) -> None:
    parser = add("review", "Decide on terms and patterns", _review)
    option = parser.add_argument
    option(
        "action", nargs="?", default="list", choices=_ACTIONS, help="Default: list the proposals."
    )
    option("ids", nargs="*", type=int, metavar="ID", help="For confirm and undo.")
    option("--all", action="store_true", help="List the decided reviews too.")
    for name, field in record_review.RecordReview.model_fields.items():
        if name != "decision":
            option(f"--{name.replace('_', '-')}", help=field.description)
    option("--by", help="Your name. Default: your login.")


def _review(settings: Settings, options: Options) -> int:
    action, ids, by = options.action, options.ids, options.by or getpass.getuser()
    given = {
        name: getattr(options, name, action) for name in record_review.RecordReview.model_fields
    }
    if bool(ids) != (action in ("confirm", "undo")):
        raise SymptomineError("confirm and undo take review ids, and the other actions do not.")
    if action not in ("accept", "reject") and (
        options.term or options.pattern or options.synonym_of
    ):
        raise SymptomineError("--term, --pattern and --synonym-of go with accept and reject.")
    with working(settings) as (library, progress):
        if action in ("accept", "reject"):
            review = record_review.review_from(library, record_review.TOOL.parse(given), by)
            ids = [propose(library.index, review).id]
        if ids:
            status: Status = "undone" if action == "undo" else "confirmed"
            reviews, annotated = settle(library, ids, status, by, progress)
            ending = [f"{annotated:,} documents annotated again."]
        else:
            reviews = [r for r in library.index.reviews() if options.all or r.status == "proposed"]
            annotated, ending = 0, [] if reviews else ["No review waits."]
        stored = library.index.reviews()
        in_force = {r.id for subject in ("term", "pattern") for r in standing(stored, subject)}
        lines = [_describe(library.vocabulary, r, r.id in in_force) for r in reviews]
    result = {"reviews": [r.model_dump(exclude_none=True) for r in reviews], "annotated": annotated}
    report(options, result, "\n".join(lines + ending))
    return 0


def _describe(vocabulary: Vocabulary, review: Review, is_in_force: bool) -> str:
    meaning = f" as a new {review.kind}" * bool(review.kind)
    if review.synonym_of:
        concept = vocabulary.known(review.synonym_of)
        meaning = f" as a name of {concept.name if concept else '?'} ({review.synonym_of})"
    last = review.history[-1]
    line = f'{review.id}: {review.decision} the {review.subject} "{review.text}"{meaning}; '
    # On one line, so that a note cannot pass for another review.
    note = f"; note: {' '.join(review.note.split())}" if review.note else ""
    if review.status == "confirmed" and not is_in_force:
        line += "overridden since; "
    return f"{line}{review.status} by {last.by} on {last.at[:10]}{note}"
