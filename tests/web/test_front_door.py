"""From a laboratory's file to a signed sheet, on the page alone, served from the wheel."""

import os
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from support.board import readable
from support.browser import chromium, new_page
from support.served import served

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    [wheel] = WheelBuilder(str(Path(__file__).parents[2])).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


class Mouse:
    def __init__(self, page):
        self.page = page

    def press(self, control, key=None):
        control.click()

    def type(self, field, text):
        field.click()
        self.page.keyboard.type(text)

    def choose(self, field, label):
        field.select_option(label=label)

    def give(self, field, *files):
        with self.page.expect_file_chooser() as chooser:
            self.press(field, "Space")
        chooser.value.set_files(files)


class Keyboard(Mouse):
    """It reaches every control with Tab alone."""

    def reach(self, control):
        expect(control).to_be_visible()
        where = (
            "(to) => to === document.activeElement ? 0 : document.activeElement.compareDocumentPosition(to)"
        )
        for _ in range(60):
            if not (place := control.evaluate(where)):
                return
            self.page.keyboard.press("Tab" if place & 4 else "Shift+Tab")
        pytest.fail(f"Tab does not reach {control}")

    def press(self, control, key="Enter"):
        self.reach(control)
        self.page.keyboard.press(key)

    def type(self, field, text):
        self.reach(field)
        self.page.keyboard.type(text)

    def choose(self, field, label):
        self.type(field, label)


@pytest.mark.parametrize("hands", [Mouse, Keyboard])
def test_a_new_user_signs_a_sheet(browser, site, tmp_path, hands):
    example, installed = site / "evitier/examples/case", os.environ | {"PYTHONPATH": str(site)}
    with (
        served(tmp_path / "library.sqlite", cwd=tmp_path, env=installed) as address,
        new_page(browser, base_url=address) as page,
    ):
        user, addresses, sheet = hands(page), [], page.locator(".sheet")
        page.on("request", lambda request: addresses.append(request.url))

        def press(role, name):
            user.press(page.get_by_role(role, name=name, exact=True))

        def download(name):
            with page.expect_download() as file:
                press("link", name)
            return Path(file.value.path()).read_bytes()

        page.goto("/")
        press("link", "Knowledge")
        user.give(page.get_by_label("Tables"), example / "evidence.tsv", example / "house-rules.csv")
        press("button", "Add")
        expect(page.get_by_text("Own table as of")).to_be_visible()
        press("link", "Cases")
        user.type(page.get_by_label("Name"), "Patient Ash")
        user.type(page.get_by_label("Disease"), "NSCLC")
        user.give(page.get_by_label("Laboratory’s files"), example / "laboratory.csv")
        expect(page.locator("#understanding")).to_contain_text("EGFR T790M")
        user.type(page.get_by_label("Prior therapies"), "fablertinib, progressed")
        expect(page.locator("#understanding")).to_contain_text("Fablertinib: progressed")
        press("button", "Make the report")
        expect(page.locator(".rows.avoid")).to_contain_text("Given before, and progressed")
        expect(page.locator(".rows.resistance")).to_contain_text("Resistance with EGFR T790M")

        press("link", "The board’s sheet")
        expect(sheet.locator(".status b")).to_have_text("Draft")
        expect(sheet).to_contain_text("Proposed by evitier")
        press("button", "Remove: Taletuzumab + pemetrexed")
        expect(sheet).to_contain_text("Chosen and ordered by the board")
        press("button", "Move up: Demotinib")
        expect(page.get_by_role("button", name="Move down: Demotinib", exact=True)).to_be_focused()
        first = page.locator("ol.picked > li").first
        user.press(first.get_by_text("Grade or overrule"))
        user.choose(first.get_by_label("Board’s grade"), "AMP I-A")
        user.press(first.get_by_role("button", name="Save the decision"))
        expect(sheet.locator("td .as-board")).to_have_text("AMP I-A")
        user.press(page.get_by_text("Add an option"))
        user.type(page.get_by_label("A therapy or trial"), "The SAGA trial")
        press("button", "Add the therapy")
        expect(sheet).to_contain_text("3. The SAGA trial")
        user.type(page.get_by_label("The board’s recommendation"), "Start demotinib.")
        user.type(page.get_by_label("Signed by"), "The chair")
        press("button", "Sign")
        expect(sheet.locator(".status b")).to_have_text("Version 1")

        signed = download("Word")
        said = "1. Demotinib\n", "2. Demotinib + parablitinib", "Start demotinib.", "signed by The chair"
        assert all(words in readable(signed) for words in said)
        press("button", "Remove: The SAGA trial")
        expect(sheet.locator(".status b")).to_have_text("Draft")
        assert download("Version 1: Word") == signed
        assert not [each for each in (*addresses, page.title()) if "Ash" in each or "emotinib" in each]
