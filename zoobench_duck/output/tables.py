"""Format a table of results and its notes as terminal text, Markdown or LaTeX."""

import re
from dataclasses import dataclass

from zoobench_duck.output import terminal
from zoobench_duck.output.formatting import sanitize_line

# Markdown metacharacters, an underscore at a word boundary, and the characters that trigger an autolink.
MARKDOWN_SPECIAL_PATTERN = re.compile(r"[\\`*\[\]<>|#&~$@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
LATEX_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{
        character: f"{{{character}}}" for character in "[]*"
    },  # at a row's start, they would be options of the line break
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


@dataclass(frozen=True)
class Table:
    heading: list[str]
    """The title, followed by SYNTHETIC_NOTICE if the data is synthetic."""
    headline: list[str]
    header: list[str]
    rows: list[list[str]]
    notes: list[list[str]]
    """Sentences, in groups."""

    def format_as(self, output_format: str) -> str:
        """Format the table in `output_format`, which is "table", "md" or "tex"."""
        return {"table": self._format_text, "md": self._format_markdown, "tex": self._format_latex}[output_format]()

    def _format_text(self) -> str:
        return terminal.join_sections(
            terminal.wrap_paragraphs(*self.heading),
            terminal.wrap_paragraphs(*self.headline),
            terminal.format_table(self.header, self.rows),
            *(terminal.wrap_paragraphs(*group) for group in self.notes),
        )

    def _format_markdown(self) -> str:
        heading_paragraphs = [f"**{escape_markdown(line)}**" for line in self.heading] + [
            escape_markdown(" ".join(self.headline))
        ]
        note_paragraphs = [escape_markdown(sentence) for group in self.notes for sentence in group]
        return "\n\n".join([*heading_paragraphs, self.format_markdown_rows(), *note_paragraphs])

    def format_markdown_rows(self) -> str:
        lines = [f"| {' | '.join(map(escape_markdown, row))} |" for row in (self.header, *self.rows)]
        lines.insert(
            1, "|" + "".join("---:|" if is_numeric else "---|" for is_numeric in self.detect_numeric_columns())
        )
        return "\n".join(lines)

    def _format_latex(self) -> str:
        """Return a table for \\input. It needs no package, and shrinks to the line width if graphicx is loaded."""
        alignment = "".join("r" if is_numeric else "l" for is_numeric in self.detect_numeric_columns())
        header, *rows = (" & ".join(map(escape_latex, row)) + r" \\" for row in (self.header, *self.rows))
        caption = " ".join([f"{self.heading[0]}.", *self.heading[1:], *self.headline])
        notes = " ".join(sentence for group in self.notes for sentence in group)
        return "\n".join(
            [
                r"\begin{table}",
                r"\centering\small",
                rf"\caption{{{escape_latex(caption)}}}",
                rf"\sbox0{{\begin{{tabular}}{{{alignment}}}",
                *(r"\hline", header, r"\hline", *rows, r"\hline"),
                r"\end{tabular}}",
                r"\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
                r"\usebox0\par\smallskip",
                rf"\parbox{{\linewidth}}{{\footnotesize {escape_latex(notes)}}}",
                r"\end{table}",
            ]
        )

    def detect_numeric_columns(self) -> list[bool]:
        return [terminal.is_numeric_column(column) for column in zip(*self.rows, strict=True)]


def escape_markdown(value: object) -> str:
    """Escape `value` so that no Markdown parser interprets it as markup, a link or HTML."""
    return MARKDOWN_SPECIAL_PATTERN.sub(r"\\\g<0>", sanitize_line(value))


def escape_latex(text: str) -> str:
    escaped = "".join(LATEX_ESCAPES.get(character, character) for character in sanitize_line(text))
    return re.sub(r"-(?=-)", "-{}", escaped)  # two hyphens would become a dash
