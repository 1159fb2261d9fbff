"""A lesson's plain text as Markdown, with its equations in LaTeX."""

import re
import textwrap

GREEK = {"alpha", "beta", "gamma", "delta", "epsilon", "theta", "lambda", "mu", "pi", "rho", "tau"}
SYMBOLS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "*": r"\cdot", "...": r"\dots"}
SYMBOLS |= {"@": r"\mathbin{@}"}
SYMBOLS |= {"+=": r"\mathrel{+}=", ".T": r"^\top", "lam": r"\lambda", "inf": r"\infty"}
SYMBOLS |= {name: f"\\{name}" for name in (*GREEK, "exp", "log", "max", "min")}
OPERATORS = {
    "sum": r"\sum",
    "max": r"\max",
    "min": r"\min",
    "argmax": r"\operatorname*{argmax}",
    "mean": r"\operatorname*{mean}",
}

# As in Pandoc: no space just inside either dollar sign, and no digit after the second. So prices,
# as in "$10 for a rental and $2 for a move", stay text.
MATH = r"\$\$[^$`]+\$\$|(?<!\\)\$(?![\s$])[^$`]+(?<![\s\\])\$(?![0-9])"
RELATION = re.compile(r" (?:[<>+]?=|[<>]) ")
GROUP = r"\((?:[^()]|\([^()]*\))*\)"
WORD = r"[A-Za-z]\w*(?:['-][a-z]{2,}|'[st]\b)*"
# "a" is the article in "a larger Q". It is the action in "a is legal" and "a leads to t".
NO_NOUN = r"and|or|if|in|of|at|on|to|for|from|with|that|which|when|may|can|[a-z]*[^\Wsu]s"
ARTICLE = rf"(?<!action\ )[Aa](?=\ (?!(?:{NO_NOUN})\b)[A-Za-z]{{2}})"
TOKEN = re.compile(
    rf"""(?P<operator>{"|".join(OPERATORS)})\ over\ (?P<range>.+?)\ of\b
    | \ *\*\*\ *(?P<power>{GROUP}|-?\w+)
    | abs(?P<absolute>{GROUP})
    | (?P<article>{ARTICLE})
    | (?P<word>{WORD})(?P<star>\*(?![*\w(]))?
    | (?P<other>[<>!+]=|\.\.\.|\.T\b|[0-9][\w.]*|\S)""",
    re.VERBOSE | re.ASCII,
)


def markdown(lesson: str) -> str:
    """The first line is the title."""
    title, _, rest = lesson.strip().partition("\n")
    blocks = [_block(block) for block in re.split(r"\n *\n", rest.strip("\n")) if block.strip()]
    return "\n\n".join([f"# {_prose(title.removesuffix('.'))}", *blocks])


def _block(text: str) -> str:
    plain = textwrap.dedent(text)
    if plain.startswith(">>>"):
        return f"```pycon\n{plain}\n```"
    if re.match(r"(1\.|-) ", plain) or not text.startswith("    "):
        return _prose(plain)
    if not re.sub(MATH, "", plain).strip():
        return _prose(plain)
    return equations(plain) or f"```text\n{plain}\n```"


def _prose(text: str) -> str:
    """Outside backticks and `$...$`, no sign of plain text may be taken for markup."""
    parts = re.split(rf"(`[^`]+`|{MATH})", text)
    for index in range(1, len(parts), 2):
        if parts[index].startswith("$"):
            parts[index] = parts[index].replace("<", r"\lt ")
    for index in range(0, len(parts), 2):
        escaped = re.sub(r"[*\\]|(?<!\w)_", r"\\\g<0>", parts[index]).replace("<", "&lt;")
        parts[index] = re.sub(r"\$(?:[0-9][0-9,.]*[0-9]|[0-9])?", r"`\g<0>`", escaped)
    return "".join(parts)


def equations(block: str) -> str | None:
    """A block's lines aligned at their relations, or None if it is a table, a map or code."""
    lines = block.replace("`", "").splitlines()
    if not RELATION.search(lines[0]) or re.search(r'["#$%&{}\\^~]|[^\n -~]', block):
        return None
    rows = []
    for line in lines:
        relation = _main_relation(line)
        split = relation.start() if relation else 0
        left, rest = line[:split], line[split:].strip()
        right, *remark = re.split(r"(?<![-+=<> ])  +(?![-+=<> ])", rest, maxsplit=1)
        indent = "" if relation else r"\quad "
        row = f"{_latex(left)} &{indent}{_latex(right)}"
        rows.append(f"{row} && {_latex(remark[0])}" if remark else row)
    return "$$\n\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}\n$$"


def _main_relation(line: str) -> re.Match[str] | None:
    """The first one outside parentheses, as in P(X = k) = 0."""
    for relation in RELATION.finditer(line):
        before = line[: relation.start()]
        if before.count("(") == before.count(")"):
            return relation
    return None


def _latex(text: str) -> str:
    parts, previous = [], ""
    for token in TOKEN.finditer(text):
        # Mathematics ignores spaces, but words need them.
        spaced = text[: token.start()].endswith(" ")
        after_term = bool(re.search(r"[\w)\]]$|^[,.:;]$", previous))
        starts_term = token["word"] or token["article"] or re.match(r"[0-9(]", token[0])
        if spaced and after_term and starts_term and not previous.endswith(" of"):
            parts.append("\\ " if previous != "," or len(token[0]) > 1 else "")
        parts.append(_token(token))
        previous = token[0]
    return " ".join(filter(None, parts))


def _token(token: re.Match[str]) -> str:
    if token["operator"]:
        return f"{OPERATORS[token['operator']]}_{{{_latex(token['range'])}}}"
    if power := token["power"]:
        return f"^{{{_latex(power[1:-1] if power[0] == '(' else power)}}}"
    if token["absolute"]:
        return rf"\lvert {_latex(token['absolute'][1:-1])} \rvert"
    if token["article"]:
        return rf"\text{{{token[0]}}}"
    if token["word"]:
        return _name(token["word"]) + r"^\ast" * bool(token["star"])
    other = token["other"]
    return SYMBOLS.get(other, other.replace("_", r"\_"))


def _name(word: str) -> str:
    if word in SYMBOLS or len(word) == 1:
        return SYMBOLS.get(word, word)
    if re.fullmatch(r"[A-Za-z][0-9]", word):
        return f"{word[0]}_{word[1]}"
    return r"\_".join(rf"\text{{{part}}}" for part in word.split("_"))
