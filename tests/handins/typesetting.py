"""PDFs from pandoc's Markdown, by each typesetter, and their lines in one spelling."""

import re
import subprocess

import typst

from cdtutor.handins.pdf.document import read
from cdtutor.pandoc import pandoc

PREAMBLE = r"\documentclass{article}\usepackage{amsmath,booktabs,longtable,lmodern}\newcounter{none}\begin{document}"
HAND = {
    "letter": r"\lambda",
    "step": True,
    "phi": r"$$\varphi(\lambda) = f({arguments}) = {phi}$$",
    "slope": r"Differentiating, $\frac{{d\varphi}}{{d\lambda}} = {slope} = 0$.",
    "root": r"Hence $\lambda = {alpha}$.",
    "point": r"$$X_{{{search}}}^{{({round})}} = \begin{{bmatrix}} {column} \end{{bmatrix}}$$",
    "value": r"$f(X_{{{search}}}^{{({round})}}) = {value}$",
    "test": r"$\left\| X_2^{{({round})}} - X_0^{{({round})}} \right\| \approx {norm} {sign} \varepsilon$",
}


def by_typst(source):
    return typst.compile(source.encode())


def typeset(markdown, typesetter, folder, program):
    if typesetter == "typst":
        return by_typst(pandoc(markdown.encode(), "--to=typst").decode())
    if typesetter == "libreoffice":
        (folder / "a.docx").write_bytes(pandoc(markdown.encode(), "--to=docx", "--output=-"))
        command = [program("soffice"), f"-env:UserInstallation={folder.as_uri()}/user", "--convert-to", "pdf", "a.docx"]
    else:
        (folder / "a.tex").write_bytes(PREAMBLE.encode() + pandoc(markdown.encode(), "--to=latex") + rb"\end{document}")
        command = [program(typesetter), "-interaction=batchmode", "a.tex"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return (folder / "a.pdf").read_bytes()


def lines_of(pdf):
    return [line for block in read(pdf) for line in block.lines]


def spelling(text):
    for command, symbol in {r"\alpha": "α", r"\lambda": "λ", r"\varphi": "φ", r"\|": "‖", "−": "-", "‖": "||"}.items():
        text = text.replace(command, symbol)
    return re.sub(r"\\left|\\right|[\s$]", "", text)
