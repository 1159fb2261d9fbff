"""Notebooks as people save them."""

import json
from textwrap import dedent

import pytest


@pytest.fixture
def ipynb():
    """The bytes of a notebook with these code cells. A cell that starts with "md:" is Markdown.

    A pair is a cell's source and its outputs.
    """

    def build(*sources, **metadata):
        pairs = [(source, []) if isinstance(source, str) else source for source in sources]
        cells = [
            {"cell_type": "markdown", "source": source[3:], "metadata": {}}
            if source.startswith("md:")
            else {
                "cell_type": "code",
                "source": dedent(source).splitlines(keepends=True),
                "metadata": {"id": "Xy-1", "outputId": "0f", "colab": {"height": 35}},
                "outputs": outputs,
                "execution_count": None,
            }
            for source, outputs in pairs
        ]
        notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 0}
        return json.dumps(notebook, indent=1, ensure_ascii=False).encode()

    return build
