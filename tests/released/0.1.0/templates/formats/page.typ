$-- The page of a PDF: a pandoc template for Typst.
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.2cm), numbering: "1")
#set text(font: ($fonts$,), size: 11pt, lang: "$if(chinese)$zh$else$en$endif$")
#set par(justify: true, leading: $if(chinese)$0.85em$else$0.7em$endif$, spacing: 1.2em)
#set smartquote(enabled: $if(chinese)$false$else$true$endif$)
#set document(date: datetime.today())
#set figure(numbering: none, gap: 0.5em)
#set list(indent: 1em)
#set enum(indent: 1em)
#set table(inset: (x: 8pt, top: 6pt, bottom: 4pt), stroke: (_, y) => if y == 0 { (top: 0.8pt) })
#set table.hline(stroke: 0.5pt)
#show table: it => block(stroke: (bottom: 0.8pt), it)
#show table: set par(justify: false)
#show figure.where(kind: table): set block(breakable: true, sticky: false)
#show figure.where(kind: table): it => layout(size => if measure(it.body).height < size.height / 3 { block(breakable: false, width: 100%, it) } else { it })
#show figure.where(kind: image): set block(above: 1.5em, below: 1.5em)
#show figure.caption: it => block(width: 88%, text(size: 9.5pt, it))
#show heading: set text(hyphenate: false)
#show heading: set par(justify: false)
#show heading: set block(above: 1.5em, below: 0.9em)
#show math.equation: set text(font: ("New Computer Modern Math", $fonts$,))
#show math.equation.where(block: true): set block(breakable: true)
#show math.equation.where(block: true): it => layout(size => block(breakable: measure(it).height > size.height / 6, width: 100%, it))
#show math.equation.where(block: true): set par(leading: 0.75em)
#show math.equation.where(block: false): set math.lr(size: 85%)
// A deep formula parts the lines, and a table's rows.
#show math.equation.where(block: false): set text(bottom-edge: "bounds")
#set math.cases(gap: 0.5em)
#show raw: set text(font: ("DejaVu Sans Mono", $fonts$, "New Computer Modern Math"))
#let horizontalrule = line(length: 100%)

$if(title)$
#align(center, text(hyphenate: false, size: 18pt, weight: "bold")[$title$])
$endif$
$if(subtitle)$
#align(center)[$subtitle$]
$endif$

$body$
