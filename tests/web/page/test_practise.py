import pytest
from playwright.sync_api import expect

from cdtutor import Problem, solve
from cdtutor.exercises.recipe import Recipe
from cdtutor.practice.progress import Progress
from cdtutor.web.jobs import draw
from tests.practice.test_progress import answer
from tests.web.page.acts import PHONE, fits, press, settle, visit


def begin(page, address, kind="coupled"):
    """Opens the page at its first exercise, and gives that."""
    page.add_init_script("Math.random = () => 0")
    visit(page, address, tab="practise")
    page.get_by_label("Kind").select_option(kind)
    settle(page)
    return Progress.at_start(solve(Problem.parse(**draw(Recipe(kind))[0][0])))


def enter(page, entry):
    page.locator("#entry").fill(entry)
    page.locator("#entry").press("Enter")
    settle(page)


def not_due(progress):
    """A later search's α, the old point, and a test with no decision or the wrong one."""
    first, second, *_ = progress.solution.searches
    match progress.due.kind, progress.due.round + progress.due.move:
        case "alpha", 0:
            return [f"a = {second.alpha}", "70+80=150"]
        case "point", 0:
            return ["X = ({}, {})".format(*first.start)]
        case "test", _:
            value, sign, _ = answer(progress).split()
            return [value, f"{value} {'<' if sign == '>' else '>'} eps"]
    return []


@pytest.mark.parametrize("kind", ["separable", "lasso"])
def test_it_moves_on_only_for_what_is_due_and_ends_with_the_point(page, class_address, kind):
    page.set_viewport_size(PHONE)
    progress = begin(page, class_address, kind)
    while progress.due:
        for entry in not_due(progress):
            enter(page, entry)
            expect(page.locator("#remark")).to_be_in_viewport()
        expect(page.locator("#done li")).to_have_count(progress.done)
        enter(page, answer(progress))
        progress = progress.after(answer(progress))
    expect(page.locator("#practice-end")).to_contain_text("global minim")
    expect(page.locator("#practice-end strong")).to_be_in_viewport()
    expect(page.locator("#entry")).to_be_hidden()
    assert fits(page)


def test_help_comes_by_degrees_in_the_student_s_meaning_of_alpha_even_with_a_set(page, class_address):
    progress = begin(page, class_address)
    search = progress.solution.searches[0]
    start, step = search.start[0], search.alpha - search.start[0]
    enter(page, answer(progress).replace("a", f"(({start})+a)"))
    expect(page.locator("#practice-prompt")).to_contain_text("Find the step")
    press(page, "Hint")
    expect(page.locator("#help-text")).to_contain_text("Differentiate")
    expect(page.locator("#help-text .wide")).to_have_count(0)
    press(page, "Show this step")
    shown = page.locator("#help-text .wide").text_content().rpartition("=")[2]
    assert float(shown.replace("−", "-")) == step
    enter(page, str(search.alpha))
    expect(page.locator("#remark")).to_contain_text("taken for a step")
    page.locator("#entry").fill(shown)
    expect(page.locator("#remark")).to_be_empty()
    enter(page, shown)
    expect(page.locator("#done li")).to_have_count(2)
    expect(page.locator("#help-text")).to_be_empty()


def test_nothing_is_lost_to_a_network_cut_another_recipe_or_a_reload(page, address):
    enter(page, answer(begin(page, address)))
    page.locator("#entry").fill("half typed")
    question = page.locator("#practice-problem").text_content()
    page.route("**/api/practise?*", lambda route: route.abort())
    press(page, "New exercise")
    expect(page.locator("#recipe-error")).to_contain_text("did not answer")
    page.unroute_all()
    page.get_by_label("Kind").select_option("lasso")
    expect(page.locator("#practice-prompt")).to_contain_text("partial residual")
    page.get_by_label("Kind").select_option("coupled")
    page.reload()
    expect(page.locator("#practice-problem")).to_have_text(question)
    expect(page.locator("#done li")).to_have_count(1)
    expect(page.locator("#entry")).to_have_value("half typed")
    press(page, "New exercise")
    expect(page.locator("#practice-problem")).not_to_have_text(question)
    expect(page.locator("#done li")).to_have_count(0)


def test_another_method_has_its_own_quantities_and_kinds(page, address):
    begin(page, address, "lasso")
    page.locator("#recipe-method").select_option("newton")
    expect(page.locator("#practice-prompt")).to_contain_text("gradient")
    expect(page.locator("#recipe-kind option:enabled")).to_have_text(["coupled", "separable", "least squares"])
