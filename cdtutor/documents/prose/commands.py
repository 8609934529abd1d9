"""The LaTeX that every format can set, and what people write for it. A test sets each entry in each format."""

import re


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


SYMBOLS = frozenset(_commands(""", ; : ! { } | % $ # & _
    Box Bumpeq Cap Cup Delta Doteq Downarrow Finv Game Gamma Im Join Lambda Leftarrow Leftrightarrow Lleftarrow
    Longleftarrow Longleftrightarrow Longrightarrow Lsh Omega Phi Pi Pr Psi Re Rightarrow Rrightarrow Rsh Sigma
    Subset Supset Theta Uparrow Updownarrow Upsilon Vdash Vert Vvdash Xi aleph alpha amalg angle approx approxeq
    arccos arcsin arctan arg ast asymp backepsilon backprime backsim backsimeq backslash barwedge because beta beth
    between bigcap bigcirc bigcup bigodot bigoplus bigotimes bigsqcup bigstar bigtriangledown bigtriangleup biguplus
    bigvee bigwedge blacklozenge blacksquare blacktriangle blacktriangledown blacktriangleleft blacktriangleright
    bmod bot bowtie boxdot boxminus boxplus boxtimes bullet bumpeq cap cdot cdotp cdots checkmark chi circ circeq
    circlearrowleft circlearrowright circledR circledast circledcirc circleddash clubsuit colon complement cong
    coprod cos cosh cot coth csc cup curlyeqprec curlyeqsucc curlyvee curlywedge curvearrowleft curvearrowright dag
    dagger daleth dashleftarrow dashrightarrow dashv ddag ddagger ddots deg delta det diamond diamondsuit digamma
    dim div divideontimes doteq doteqdot dotplus dots doublebarwedge downarrow downdownarrows
    downharpoonleft downharpoonright ell emptyset enspace epsilon eqcirc eqsim eqslantgtr eqslantless equiv eta eth
    exists exp fallingdotseq flat forall frown gamma gcd ge geq geqq geqslant gets gg ggg gimel gnapprox gneq gneqq
    gnsim gtrapprox gtrdot gtreqless gtreqqless gtrless gtrsim hbar heartsuit hom hookleftarrow hookrightarrow
    hslash iff iiiint iiint iint imath impliedby implies in inf infty int intercal iota jmath kappa ker lVert lambda
    land langle lbrace lbrack lceil ldots le leadsto leftarrow leftarrowtail leftharpoondown leftharpoonup
    leftleftarrows leftrightarrow leftrightarrows leftrightharpoons leftrightsquigarrow leftthreetimes leq leqq
    leqslant lessapprox lessdot lesseqgtr lesseqqgtr lessgtr lesssim lfloor lg lgroup lhd lim liminf limsup ll
    llcorner lll lmoustache ln lnapprox lneq lneqq lnot lnsim log longleftarrow longleftrightarrow longmapsto
    longrightarrow looparrowleft looparrowright lor lozenge lrcorner ltimes lvert maltese mapsto max measuredangle
    medspace mho mid min models mp mu multimap nLeftarrow nLeftrightarrow nRightarrow nVDash nVdash nabla natural
    ncong ne nearrow neg neq nexists ngeq ngtr ni nleftarrow nleftrightarrow nleq nless nmid notin nparallel nprec
    nrightarrow nsim nsubseteq nsucc nsupseteq ntriangleleft ntrianglelefteq ntriangleright ntrianglerighteq nu
    nvDash nvdash nwarrow odot oint omega ominus oplus oslash otimes parallel partial perp phi pi pitchfork pm prec
    precapprox preccurlyeq preceq precnapprox precneqq precnsim precsim prime prod propto psi qquad quad rVert
    rangle rbrace rbrack rceil rfloor rgroup rhd rho rightarrow rightarrowtail rightharpoondown rightharpoonup
    rightleftarrows rightleftharpoons rightrightarrows rightsquigarrow rightthreetimes risingdotseq rmoustache
    rtimes rvert searrow sec setminus sharp sigma sim simeq sin sinh smile spadesuit
    sphericalangle sqcap sqcup sqsubset sqsubseteq sqsupset sqsupseteq square star subset subseteq subseteqq
    subsetneq subsetneqq succ succapprox succcurlyeq succeq succnapprox succneqq succnsim succsim sum sup supset
    supseteq supseteqq supsetneq supsetneqq surd swarrow tan tanh tau therefore theta times to top
    triangle triangledown triangleleft trianglelefteq triangleq triangleright trianglerighteq twoheadleftarrow
    twoheadrightarrow ulcorner unlhd unrhd uparrow updownarrow upharpoonleft upharpoonright uplus upsilon upuparrows
    urcorner vDash varDelta varGamma varLambda varOmega varPhi varPi varPsi varSigma varTheta varXi varepsilon
    varkappa varnothing varphi varpi varrho varsigma vartheta vartriangle vartriangleleft vartriangleright vdash
    vdots vee veebar vert wedge wp wr xi yen zeta"""))  # fmt: skip

ARGUMENTS = dict.fromkeys(
    _commands("""acute bar boldsymbol boxed breve check dddot ddot dot grave hat mathbb mathbf mathbin mathcal mathclose
    mathfrak mathit mathop mathopen mathord mathpunct mathrel mathring mathrm mathsf mathtt mod operatorname
    operatorname* overbrace overleftarrow overleftrightarrow overline overrightarrow phantom pmod pod sqrt tilde
    underbrace underline vec widehat xleftarrow xrightarrow"""),
    1,
) | dict.fromkeys(_commands("binom dfrac frac overset stackrel tfrac underset"), 2)
STYLES = tuple(_commands("displaystyle textstyle scriptstyle scriptscriptstyle"))
NEGATED = [*"=<>", *_commands("approx equiv ge geq in le leq parallel perp prec sim subset subseteq succ succeq to")]
TEXTS = _commands("text textbf textit textrm textsf texttt")
SIZES = _commands("middle big bigl bigr Big Bigl Bigr bigg biggl biggr Bigg Biggl Biggr")
DELIMITERS = [*"()[]|.", *_commands("{ } | lVert rVert Vert lvert rvert vert langle rangle lceil rceil lfloor rfloor")]
FONTS = {rf"\{old}": rf"\math{old}" for old in ("bf", "cal", "it", "rm", "sf", "tt")}  # as in {\bf x}
BETWEEN = {r"\over": r"\frac", r"\choose": r"\binom"}
COLUMNS = dict.fromkeys(["matrix", "pmatrix", "bmatrix", "Bmatrix", "aligned"], 10) | {"cases": 2, "gathered": 1}
ENVIRONMENTS = {
    **dict.fromkeys(["align", "align*", "split", "eqnarray", "eqnarray*"], "aligned"),
    **dict.fromkeys(["gather", "gather*", "equation", "equation*"], "gathered"),
    "dcases": "cases",
    "smallmatrix": "matrix",
}
BARRED = {"vmatrix": "|", "Vmatrix": r"\|"}

ALIASES = dict(
    re.findall(
        r"(\S+) → (\S+)",
        r"""
        \argmin → \operatorname*{arg\,min}   \argmax → \operatorname*{arg\,max}   \sgn → \operatorname{sgn}
        \bm → \boldsymbol    \pmb → \boldsymbol   \mathscr → \mathcal   \widetilde → \tilde   \underbar → \underline
        \mbox → \text        \hbox → \text        \textnormal → \text   \textup → \text       \emph → \textit
        \cfrac → \dfrac      \dbinom → \binom     \tbinom → \binom      \bigm → \big          \Bigm → \Big
        \lt → <              \gt → >              \coloneq → :=         \coloneqq → :=        \eqqcolon → =:
        \lbrace → \{         \rbrace → \}         \lbrack → [           \rbrack → ]           \degree → ^\circ
        \thinspace → \,      \thickspace → \;     \negthinspace → \!    \> → \:               \dotsc → \dots
        \dotsb → \cdots      \nonumber → {}       \notag → {}           \mathstrut → {}       \omicron → o
        \Alpha → A   \Beta → B   \Epsilon → E   \Zeta → Z   \Eta → H   \Iota → I   \Kappa → K   \Mu → M   \Nu → N
        \Omicron → O   \Rho → P   \Tau → T   \Chi → X
        \R → \mathbb{R}      \N → \mathbb{N}      \Z → \mathbb{Z}       ℝ → \mathbb{R}        ℕ → \mathbb{N}
        ℤ → \mathbb{Z}       − → -                · → \cdot             ′ → '                 ″ → ''
        … → \dots            ‖ → \|               √ → \sqrt             ° → ^\circ            ’ → '
        """,
    )
) | {"\\ ": r"\;"}
