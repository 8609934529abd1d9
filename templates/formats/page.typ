$-- The page of a PDF: a pandoc template for Typst.
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.2cm), numbering: "1")
#set text(font: ($fonts$,), size: 11pt, lang: "$if(chinese)$zh$else$en$endif$")
// Formulas do not break, so justified English would have wide gaps.
#set par(justify: $if(chinese)$true$else$false$endif$, leading: $if(chinese)$0.85em$else$0.7em$endif$, spacing: 1.2em)
#set smartquote(enabled: $if(chinese)$false$else$true$endif$)
#set document(date: datetime.today())
#set figure(numbering: none)
#set list(indent: 1em)
#set enum(indent: 1em)
#set table(inset: (x: 8pt, top: 5pt, bottom: 3.5pt), stroke: (_, y) => if y == 0 { (top: 0.8pt) })
#set table.hline(stroke: 0.5pt)
#show table: it => block(stroke: (bottom: 0.8pt), it)
// A table that is a little too wide is set smaller, sooner than have its cells wrap.
#show figure.where(kind: table): it => layout(size => {
  let share = 0.96 * size.width / measure(it.body).width
  if 0.8 < share and share < 0.96 { text(size: share * 1em, it) } else { it }
})
#show table: set par(justify: false)
#show figure.where(kind: table): set block(breakable: true, sticky: false)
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
// A formula in a sentence stays on one line. Measuring is slow, so one that is plainly short is spared it.
#show math.equation.where(block: false): it => if repr(it.body).len() < 500 { box(it) } else {
  context if measure(it).width < 15cm { box(it) } else { it }
}
$-- Measuring tables takes time and memory, which slides and the marker's key can spare.
$if(unmeasured)$
$else$
// A short table stays whole, and a formula that is too wide for its cell shrinks. A table of data is neither.
#let is-data(it) = it.body.at("body", default: it.body).at("children", default: ()).len() > 250
#show figure.where(kind: table): it => if is-data(it) { it } else {
  show table.cell: cell => layout(size => {
    show math.equation: it => context {
      let share = size.width / calc.max(measure(it).width, 1pt)
      if share < 0.99 { box(scale(share * 100%, reflow: true, box(width: size.width / share, it))) } else { it }
    }
    cell
  })
  layout(size => if measure(it.body).height < 0.28 * size.height { block(breakable: false, width: 100%, it) } else { it })
}
$endif$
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
