"""An index's counts in a form that can be compared, whatever order its documents came in."""

from collections import Counter

from symptomine.counting.families import subtypes_of
from symptomine.counting.reading import StoredCounts, within
from symptomine.counting.records import CORPUS, Measure
from symptomine.store.rows import Scope


def counts_of(index, vocabulary, disease):
    """The disease's and the corpus's, from the stored records and the journal together."""
    stored, scope = StoredCounts(index, vocabulary), Scope(packs=Scope().sources)
    family, ids, found = (
        {disease, *subtypes_of(vocabulary, disease)},
        stored.numbering.ids,
        Counter(),
    )
    own = within(scope, [*stored.stored(disease, True, scope), *stored.pending(disease, family)])
    for name, by_holding in ((disease, own), (CORPUS, stored.corpus(scope))):
        for holding, counts in by_holding.items():
            for measure in Measure:
                for concept, detail, value in zip(*counts.of(measure), strict=True):
                    detail = ids[detail] if measure == Measure.MEMBERS else int(detail)
                    found[name, holding, measure.name, ids[concept], detail] = int(value)
    return dict(found)
