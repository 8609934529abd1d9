"""How a record typesets itself in Jupyter."""

from importlib import import_module


class Typeset:
    def _repr_markdown_(self) -> str:
        # Jupyter asks the record, which must not depend on documents, so ask the package when the time comes.
        markdown: str = import_module("cdtutor").render(self, format="markdown")
        return markdown
