"""Optional dependencies, which are imported only by the work that needs them."""

from importlib.util import find_spec

from symptomine.errors import SymptomineError

_MODULES = {
    "neural": ("torch", "transformers", "sentence_transformers"),
    "scispacy": ("spacy", "scispacy"),
    "conditions": ("gensim",),
    "elasticsearch": ("elasticsearch", "opensearchpy"),
    "zh": ("jieba",),
}


def require(extra: str, purpose: str) -> None:
    if not all(find_spec(module) for module in _MODULES[extra]):
        raise SymptomineError(
            f"{purpose} needs the {extra} extra. In symptomine's source folder, run: "
            f'pip install ".[{extra}]"'
        )
