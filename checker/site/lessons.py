"""A lesson as HTML. Its equations are typeset here, so that a page needs no script to be read."""

import json
import re
import subprocess

import pygments  # type: ignore[import-untyped]
from markdown_it import MarkdownIt
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]
from pygments.lexers import get_lexer_by_name  # type: ignore[import-untyped]

from checker.site import vendor
from checker.workspace.notebooks import typeset

CODE_OR_MATH = re.compile(rf"```.*?```|`[^`]+`|(?P<math>{typeset.MATH})", re.DOTALL)
# An equation waits between these two characters, in hexadecimal, which Markdown leaves alone.
WAITING = re.compile("\ue000([0-9a-f]+)\ue001")
PRICE = re.compile(r"<code>(\$[0-9,.]*)</code>")
KATEX = """
const katex = require(process.argv[1]);
const equations = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(equations.map((text) => katex.renderToString(
  text.replace(/^[$]+|[$]+$/g, ""), { displayMode: text.startsWith("$$"), throwOnError: false },
))));
"""


def html(lesson: str) -> tuple[str, str]:
    """The title and the rest. `with_equations` finishes them."""
    markdown = CODE_OR_MATH.sub(_set_aside, typeset.markdown(lesson))
    options = {"html": False, "highlight": lambda code, language, _: highlighted(code, language)}
    whole = PRICE.sub(r"\1", MarkdownIt("commonmark", options).render(markdown))
    title, _, rest = whole.partition("</h1>")
    return title.removeprefix("<h1>"), rest


def highlighted(code: str, language: str = "python") -> str:
    lexer = get_lexer_by_name(language if language in ("python", "pycon") else "text")
    return str(pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)))


def with_equations(pages: dict[str, str]) -> dict[str, str]:
    """One run of KaTeX serves all the pages."""
    waiting = sorted({code for page in pages.values() for code in WAITING.findall(page)})
    equations = json.dumps([bytes.fromhex(code).decode() for code in waiting])
    command = ["node", "-e", KATEX, str(vendor.node_modules() / "katex")]
    output = subprocess.check_output(command, input=equations.encode())
    done = dict(zip(waiting, json.loads(output)))
    return {name: WAITING.sub(lambda found: done[found[1]], page) for name, page in pages.items()}


def _set_aside(found: re.Match[str]) -> str:
    return f"\ue000{found[0].encode().hex()}\ue001" if found["math"] else found[0]
