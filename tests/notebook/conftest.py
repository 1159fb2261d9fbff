"""Notebooks as people save them, and a kernel to run cells in."""

import contextlib
import json
import os
import sys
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


@pytest.fixture(scope="session")
def kernel():
    return _kernel


@contextlib.contextmanager
def _kernel(folder, python=sys.executable):
    """Gives a function that runs a cell. That gives its output as text, and as HTML or an image."""
    from jupyter_client import KernelManager

    manager = KernelManager()
    manager.kernel_spec.argv[0] = str(python)
    manager.start_kernel(cwd=folder, env=os.environ | {"PYTHONPATH": ""})
    client = manager.client()
    client.start_channels()

    def run(source, **options):
        run.outputs = []  # As a notebook would save them.
        found = {"text/plain": "", "text/html": "", "image/png": ""}

        def keep(message):
            content = message["content"]
            if message["msg_type"] == "display_data":
                run.outputs.append({"output_type": "display_data", "metadata": {}} | content)
            found["text/plain"] += content.get("text", "") + "\n".join(content.get("traceback", []))
            for kind in found:
                found[kind] += content.get("data", {}).get(kind, "")

        run.reply = client.execute_interactive(source, timeout=120, output_hook=keep, **options)
        return found["text/plain"], found["text/html"] + found["image/png"]

    try:
        client.wait_for_ready(120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
