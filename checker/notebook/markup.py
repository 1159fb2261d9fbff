"""Rich's output as HTML that fits any window: text wraps, and a wide table scrolls by itself."""

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Table
from rich.terminal_theme import TerminalTheme
from rich.text import Text

FRAME = "color:#222;background:#fafafa;padding:0.8em"
LINES = "color:inherit;background:none;margin:0;padding:0;line-height:1.3"
WRAPPED = f"{LINES};white-space:pre-wrap;word-break:normal;overflow-wrap:anywhere"
UNWRAPPED = f"{LINES};white-space:pre;overflow-x:auto"
COLUMN = "display:inline-block;vertical-align:top;max-width:100%;margin:0 1.5em 0.5em 0"

# Black, red, green, yellow, blue, magenta, cyan and white, each dark enough to read on the frame.
COLORS = [(34, 34, 34), (190, 30, 30), (0, 120, 60), (150, 90, 0)]
COLORS += [(0, 90, 180), (140, 50, 160), (0, 110, 130), (110, 110, 110)]
THEME = TerminalTheme((170, 170, 170), COLORS[0], COLORS)  # Dim text is halfway to the first.


def as_html(part: RenderableType, console: Console) -> str:
    """The console must be one that records. Rich escapes the text."""
    match part:
        case str():
            return as_html(Text(part), console)
        case Text():
            return _lines(part, console, wrap=not part.no_wrap)
        case Padding():
            space = f"padding:{part.top}em 0 {part.bottom}em {part.left / 2}em"
            return _div(space, as_html(part.renderable, console))
        case Columns():
            return "".join(_div(COLUMN, as_html(column, console)) for column in part.renderables)
        case Table(box=None):  # Paragraphs, each with a label.
            return "".join(_lines(row, console, wrap=True) for row in _rows(part))

    pieces = list(part.__rich_console__(console, console.options))  # type: ignore[union-attr]
    inner = [piece for piece in pieces if not isinstance(piece, Segment)]
    if len(inner) < len(pieces):  # It has laid out its own characters, as a table does.
        return _lines(part, console, wrap=False)
    return "".join(as_html(piece, console) for piece in inner)


def _rows(table: Table) -> list[Text]:
    columns = [
        [Text.assemble(cell, style=column.style) for cell in column.cells]  # type: ignore[arg-type]
        for column in table.columns
    ]
    return [Text("  ").join(row) for row in zip(*columns)]


def _lines(part: RenderableType, console: Console, wrap: bool) -> str:
    console.print(part, soft_wrap=wrap, crop=False)
    html = console.export_html(theme=THEME, code_format="{code}", inline_styles=True)
    # A browser drops the newline that opens a <pre>, so an empty line needs one more.
    return f'<pre style="{WRAPPED if wrap else UNWRAPPED}">\n{html}</pre>'


def _div(style: str, html: str) -> str:
    return f'<div style="{style}">{html}</div>'
