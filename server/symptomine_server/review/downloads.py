"""A disease's phenotype.hpoa rows and their papers, as files for the page to save."""

import io

from pydantic import TypeAdapter

from symptomine.curation.annotations import COLUMNS
from symptomine.export.exporting import export
from symptomine.export.subsets import Only
from symptomine.export.table import Selection, resolve
from symptomine.store.rows import Scope
from symptomine.vocabulary.catalogues import CATALOGUES
from symptomine_server.review.call import Call, Json
from symptomine_server.review.names import disease_of, term_of

_ONLY = TypeAdapter(list[Only])


def annotation_file(call: Call) -> Json:
    library, disease = call.library, disease_of(call)
    hpoa, ris = io.BytesIO(), io.BytesIO()
    listed, only = (
        resolve(library, [call.name("disease")]),
        _ONLY.validate_python(call.given.get("only")),
    )
    done = export(library, listed, Selection(Scope(), True, None), "hpoa", hpoa, ris, only=only)
    text = hpoa.getvalue().decode()
    _, *lines = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    rows = [dict(zip(COLUMNS, line, strict=True)) for line in lines]
    return {
        "disease": {"id": disease.id, "name": disease.name},
        "ids": [id for id in disease.xrefs if id.startswith(CATALOGUES)],
        "hpoa": text,
        "ris": ris.getvalue().decode(),
        "rows": [row | {"term": term_of(library.vocabulary, row["hpo_id"])} for row in rows],
        "left_out": done.left_out,
    }
