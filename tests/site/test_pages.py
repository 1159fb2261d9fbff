"""What a learner sees and keeps. The tests of pages in a browser share one built site."""

import io
import json
import re
import zipfile

import pytest

from checker.course import assignment, built_in
from checker.course.handout import for_students
from checker.course.stubs import stub
from checker.site import pages
from checker.workspace.notebooks.advice import for_site

E01, E02, E07 = "e01_returns", "e02_policies", "e07_improvement"
RIGHT = """\
def discounted_return(rewards, gamma):
    total = 0.0
    for t, reward in enumerate(rewards):
        total += gamma**t * reward
    return total
"""
WRONG = RIGHT.replace("gamma**t", "gamma ** (t + 1)")


def solution(id):
    return pages.split(built_in()[id].solution.read_text(encoding="utf-8"))[1]


def test_a_stub_is_its_lesson_and_then_its_code():
    for exercise in built_in().exercises:
        lesson, code = pages.split(stub(exercise))
        assert lesson + code == stub(exercise)
        assert lesson.rstrip().endswith('"""') and lesson.endswith("\n")
        assert code.startswith(("import", "from", "def", "#"))


@pytest.mark.parametrize(
    ("lesson", "expected"),
    [
        ("Now run `kata try 1`.", "Now open [the Try panel](#try)."),
        ("Done. `kata show\njack` draws it.", "Done. [The Picture panel](#picture) draws it."),
        ("See `kata show jack --cars 3`.", "See `kata show jack --cars 3` (in a terminal)."),
        ("Go on. (At a terminal's\nprompt, wait.)", "Go on."),
        ("Then `kata solution 3` shows it.", "Then `kata solution 3` shows it."),
    ],
)
def test_a_command_becomes_a_link_where_the_site_has_its_place(lesson, expected):
    assert for_site(lesson, {"try": "#try", "show": "#picture"}) == expected


@pytest.mark.dev
def test_a_handout_has_no_reference_answers_or_later_hints(tmp_path):
    (tmp_path / "kata.toml").write_text("hints = 1\n[points]\ne06 = 1\n")
    course = for_students(assignment.read(tmp_path / "kata.toml"))
    files = pages.files(course, {})
    page = files["e06_advantages.html"].decode()
    assert "Hint 1 of 1" in page
    assert 'id="compare"' not in page and 'id="answers"' not in page
    assert not json.loads(files["course.json"])["e06_advantages"]["mayLocate"]


class Learner:
    """One tab, used as a person would use it."""

    def __init__(self, context, address, name="index"):
        self.page, self.address = context.new_page(), address
        self.page.set_default_timeout(90_000)
        self.open(name)

    def open(self, name):
        self.page.goto(f"{self.address}{name}.html")
        self.page.wait_for_selector("body.running")

    def go(self, id):
        self.page.click("#menu summary")
        self.page.click(f"#menu [data-exercise={id}]")
        self.page.wait_for_selector(f"main[data-id={id}]")

    def write(self, code):
        self.page.click("#editor .cm-content")
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        self.page.wait_for_selector("#saved:text-matches('Saved in|Not saved')")

    def check(self):
        self.page.click("#check")
        return self.page.inner_text("#headline:not(.checking)")

    def download(self):
        with self.page.expect_download() as download:
            self.page.click("#download")
        return download.value.path().read_bytes()

    def upload(self, data, name="workspace.zip"):
        self.open("index")
        file = {"name": name, "mimeType": "application/zip", "buffer": data}
        self.page.set_input_files("#upload", file)
        return self.page.inner_text("#uploaded .notice")

    def versions(self):
        return self.page.locator("#versions pre").all_text_contents()

    @property
    def code(self):
        return "\n".join(self.page.locator("#editor .cm-line").all_text_contents())


@pytest.fixture
def profile(chromium):
    """Makes a browser profile with empty storage. Without `python`, its pages load quickly."""
    made, errors = [], []

    def make(python=False, **options):
        made.append(context := chromium.new_context(**options))
        context.on("weberror", lambda found: errors.append(found.error))
        if not python:
            context.route("**/static/worker.js", lambda route: route.abort())
        return context

    yield make
    for context in made:
        context.close()
    assert not errors


@pytest.mark.dev
def test_a_new_learner_fixes_a_mistake_and_has_the_download_graded(
    profile, address, kata, tmp_path
):
    learner = Learner(profile(python=True), address)
    page = learner.page
    page.click("#continue")
    learner.write(WRONG.replace("    return", "    print('<b>mine</b>')\n    return"))
    assert learner.check() == "Not yet: fix discounted_return."
    page.click(".edit summary")
    assert "<b>mine</b>" in page.inner_text("#verdict")
    assert page.inner_text(".wrong-line").strip() == "total += gamma ** (t + 1) * reward"
    page.click(".failure button")
    number = page.inner_text(".cm-lineNumbers .cm-activeLineGutter")
    assert page.inner_text(".failure button") == f"{E01}.py, line {number}"

    learner.write(RIGHT)
    assert learner.check() == "Passed."
    page.locator(".run button").last.click()
    page.wait_for_selector(".run .output:text-is('2.0')")
    for id in (E02, E07):
        learner.go(id)
        assert page.get_attribute("body", "data-python") == "ready"
        learner.write(solution(id))
        assert learner.check() == "Passed."
    assert page.inner_text("#progress").startswith("3 of")

    assert page.is_visible("#reminder")
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "student.zip").write_bytes(learner.download())
    assert not page.is_visible("#reminder")
    (tmp_path / "kata.toml").write_text("[points]\ne01 = 1\ne02 = 2\ne03 = 4\n")
    kata("grade", "class", "--out", "marks", cwd=tmp_path)
    assert "\nstudent,3,7," in (tmp_path / "marks" / "grades.csv").read_text(encoding="utf-8")

    page.go_back()
    page.wait_for_selector(f"main[data-id={E02}]")
    learner.write("# Gone.")
    assert page.inner_text("#progress").startswith("1 of")  # e07 imports e02.


@pytest.mark.dev
def test_every_lesson_is_typeset_without_javascript(profile, address):
    context = profile(java_script_enabled=False)
    for exercise in built_in().exercises:
        text = context.request.get(f"{address}{exercise.id}.html").text()
        assert "katex-error" not in text and "\ue000" not in text
        assert not re.search(r"terminal's\sprompt|and\ssave\.|\.venv", text)
        assert all(f'id="{name}"' in text for name in re.findall(r'href="#(\w+)"', text))
    page = context.new_page()
    page.goto(f"{address}{E01}.html")
    assert page.locator(".katex-display").first.is_visible()
    assert "def discounted_return" in page.inner_text("#editor")
    assert not page.is_visible("#check")


@pytest.mark.dev
def test_work_survives_a_second_tab_a_reset_and_a_reload(profile, address):
    context = profile()
    one, other = Learner(context, address, E01), Learner(context, address, E01)
    one.write("first = 1")
    other.page.wait_for_selector("#notice :text('Another tab')")
    assert other.code == "first = 1"
    assert "Other versions" not in other.page.inner_text("#notice")  # No work was here.
    other.write("second = 2")
    one.page.wait_for_selector("#editor :text('second')")
    assert "Other versions" in one.page.inner_text("#notice")
    one.page.click("#reset")
    assert "raise NotImplementedError" in one.code and "second = 2" in one.versions()
    one.page.click("#notice button")
    one.page.wait_for_selector("#saved:text('Saved in')")
    one.open(E01)
    assert one.code == "second = 2"
    assert "first = 1" in one.versions()


@pytest.mark.dev
def test_code_that_is_pasted_over_is_kept_but_not_each_key_of_typing(profile, address):
    learner = Learner(profile(), address, E01)
    learner.page.click("#reset")
    learner.write(RIGHT)
    assert not learner.page.inner_text("#notice")
    learner.page.keyboard.type("# Mine.")
    learner.write("# Something else, which is longer.\n" * 9)
    learner.open(E01)
    assert learner.versions()[:-1] == [f"{RIGHT}# Mine."]


@pytest.mark.dev
def test_a_new_release_puts_its_lesson_above_the_same_code(profile, address):
    context = profile()
    learner = Learner(context, address, E01)
    learner.write(RIGHT)
    release = context.request.get(f"{address}course.json").json()
    release[E01] |= {"lesson": '"""New."""\n\n', "code": "def renamed(): ...\n"}
    context.route("**/course.json", lambda route: route.fulfill(json=release))
    learner.open(E01)
    assert "The starting code has changed" in learner.page.inner_text("#notice")
    archive = zipfile.ZipFile(io.BytesIO(learner.download()))
    assert archive.read(f"exercises/{E01}.py").decode() == f'"""New."""\n\n{RIGHT}'


@pytest.mark.dev
def test_another_site_on_the_same_host_has_its_own_work(profile, address):
    context = profile()
    Learner(context, address, E01).write(RIGHT)

    def from_the_same_files(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("/second/", "/")))

    context.route(re.compile(r"/second/(?!static/worker)"), from_the_same_files)
    assert "raise NotImplementedError" in Learner(context, f"{address}second/", E01).code


@pytest.mark.dev
def test_an_upload_fills_empty_exercises_and_replaces_no_work(profile, address):
    home, away = Learner(profile(), address, E01), Learner(profile(), address, E01)
    home.write("older = 'é'")
    home.go(E02)
    home.write("only_at_home = 1")
    away.write("newer = 1")
    assert "could not be read" in away.upload(b"Not a zip.")
    assert f"Loaded: exercises/{E02}.py." in away.upload(home.download())
    away.go(E02)
    assert away.code == "only_at_home = 1"
    away.go(E01)
    assert away.code == "newer = 1"
    assert "older = 'é'" in away.versions()

    saved_on_windows = built_in()[E07].solution.read_text(encoding="utf-8").replace("\n", "\r\n")
    away.upload(saved_on_windows.encode("utf-8-sig"), f"{E07}.py")
    away.go(E07)
    assert away.code.startswith(solution(E07)[:200])


@pytest.mark.dev
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("IDBFactory.prototype.open = () => { throw new DOMException() }", "does not let"),
        (
            "IDBObjectStore.prototype.put = () => "
            "{ throw new DOMException('', 'QuotaExceededError') }",
            "is full",
        ),
    ],
)
def test_without_storage_the_page_says_so_and_still_downloads(profile, address, script, cause):
    context = profile()
    context.add_init_script(script)
    learner = Learner(context, address, E01)
    learner.write(RIGHT)
    assert cause in learner.page.inner_text("#warning")
    learner.go(E02)
    archive = zipfile.ZipFile(io.BytesIO(learner.download()))
    assert archive.read(f"exercises/{E01}.py").decode().endswith(RIGHT)


@pytest.mark.dev
def test_a_phone_needs_no_sideways_scrolling_and_the_keyboard_can_leave_the_editor(
    profile, address
):
    learner = Learner(profile(viewport={"width": 390, "height": 800}), address, "e04_evaluation")
    learner.write(RIGHT)
    assert learner.page.evaluate("document.documentElement.scrollWidth") == 390
    assert learner.page.inner_text("#progress") == "0 of 21 passed"
    learner.page.keyboard.press("Escape")
    learner.page.keyboard.press("Tab")
    assert learner.page.evaluate("document.activeElement.id") == "check"


@pytest.mark.dev
def test_the_quiz_asks_again_and_then_shows_the_working(profile, address):
    page = Learner(profile(python=True), address, "e05_q_values").page
    page.click("#quiz summary")
    page.click("#ask-this")
    for typed, words in [("what?", "Type one number"), ("12345", "No. The answer is")]:
        page.fill("#typed", typed, timeout=90_000)
        page.keyboard.press("Enter")
        page.wait_for_selector(f"#said :text('{words}')")
    assert "gamma" in page.inner_text("#said pre")
