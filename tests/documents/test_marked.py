import io

import pypdfium2
import pytest

from cdtutor.documents.marked import marked_up
from tests.handins.typesetting import by_typst, lines_of


def turned(pdf):
    document = pypdfium2.PdfDocument(pdf)
    document[0].set_rotation(270)
    document.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("shown", ["upright", "landscape", "sideways"])
def test_each_mark_is_beside_its_line_and_the_feedback_follows(shown):
    work = "x = 3\n\ny = 5\n\nimport numpy"
    pdf = by_typst(work if shown == "upright" else f"#align(right, rotate(90deg, reflow: true, align(left)[{work}]))")
    pdf = turned(pdf) if shown == "landscape" else pdf
    verdicts = dict(zip((line.place for line in lines_of(pdf)), ("right", "wrong", "aside"), strict=True))
    document = pypdfium2.PdfDocument(marked_up([(pdf, verdicts)], by_typst("Score")))
    own, feedback = (page.get_textpage().get_text_range() for page in document)
    assert "x = 3" in own and feedback == "Score"
    picture = document[0].render(scale=2, rotation=270 if shown == "sideways" else 0).to_pil().convert("RGB")

    def where(colour):
        width, pixels = picture.width, picture.tobytes()
        found = [i // 3 for i in range(0, len(pixels) // 3, 3) if pixels[i : i + 3] == bytes(colour)]
        return min(i % width for i in found) / 2, sum(i // width for i in found) / len(found) / 2

    (tick_x, tick_y), (cross_x, cross_y) = where((20, 130, 60)), where((205, 30, 30))
    assert 95 < tick_x < 105 and 95 < cross_x < 105 and 70 < tick_y < 80 and 90 < cross_y < 100
