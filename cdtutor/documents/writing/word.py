"""What pandoc cannot say in a Word file: numbered A4 pages, centred figures, and formulas that stay on one line."""

import re

from cdtutor.documents.writing.zipped import unzipped, zipped

_OFFICE = "http://schemas.openxmlformats.org"
_SECTION = (
    b'<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>'
    b'<w:pgMar w:top="1247" w:right="1304" w:bottom="1247" w:left="1304" w:header="624" w:footer="624" w:gutter="0"/>'
    b'<w:pgNumType w:start="1"/></w:sectPr>'
)
_FOOTER = (
    f'<w:ftr xmlns:w="{_OFFICE}/wordprocessingml/2006/main"><w:p><w:pPr><w:jc w:val="center"/></w:pPr>'
    '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>'
)
_LINK = f'<Relationship Id="footer" Type="{_OFFICE}/officeDocument/2006/relationships/footer" Target="footer.xml"/>'
_TYPE = (
    '<Override PartName="/word/footer.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.footer+xml"/>'
)
_INLINE = re.compile(rb"(?s)<m:oMath>((?:(?!</m:oMath>).)*+)</m:oMath>(?!</m:oMathPara>)")
_UNBROKEN = rb"<m:oMath><m:box><m:boxPr><m:noBreak/></m:boxPr><m:e>\1</m:e></m:box></m:oMath>"
# A paragraph stays on the page of the display, or the room to write, that it leads to.
_LEAD_IN = re.compile(
    rb"(<w:pStyle [^>]*>)(?=.*\s*<w:p><w:pPr>(?:<w:pStyle [^>]*></w:pPr><m:oMathPara>|<w:keepNext/>))"
)
_SMALL_PRINT = b"<!--small print-->"  # as formats/docx.j2 writes it
_FOR_SMALL_PRINT = [  # smaller type, and narrower margins in the cells and on the page
    ("word/styles.xml", b'<w:sz w:val="24"', b'<w:sz w:val="14"'),
    ("word/styles.xml", b'w:w="108"', b'w:w="40"'),
    ("word/document.xml", b'"1304"', b'"680"'),
]
_FIGURE = re.compile(rb'<w:pStyle w:val="(?:CaptionedFigure|ImageCaption)" ?/>')


def for_print(docx: bytes) -> bytes:
    parts = unzipped(docx)
    text = re.sub(rb"(?s)<w:sectPr ?/>|<w:sectPr>.*?</w:sectPr>", _SECTION, parts["word/document.xml"])
    text = _FIGURE.sub(rb'\g<0><w:jc w:val="center"/>', _LEAD_IN.sub(rb"\1<w:keepNext/>", text))
    parts["word/document.xml"], parts["word/footer.xml"] = _INLINE.sub(_UNBROKEN, text), _FOOTER.encode()
    for name, entry in (("word/_rels/document.xml.rels", _LINK), ("[Content_Types].xml", _TYPE)):
        before, end, after = parts[name].rpartition(b"</")
        parts[name] = before + entry.encode() + end + after
    if _SMALL_PRINT in text:
        for name, old, new in _FOR_SMALL_PRINT:
            parts[name] = parts[name].replace(old, new)
    return zipped(parts)
