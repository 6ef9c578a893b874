"""Opens pages in Chromium and Firefox, and fails a test whose page logs an error or requests a URL."""

import io
import shutil
import time
from contextlib import suppress
from functools import partial

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

DOWNLOAD_TIMEOUT_SECONDS = 30
DOWNLOAD_POLL_SECONDS = 0.3
# This channel drives an unpatched Firefox through WebDriver BiDi. The downloads panel would take the focus.
FIREFOX_OPTIONS = {
    "channel": "moz-firefox",
    "firefox_user_prefs": {"browser.download.alwaysOpenPanel": False},
}


def pytest_generate_tests(metafunc):
    """Every test runs in Chromium, and one that is marked `firefox` in Firefox too."""
    if "browser" in metafunc.fixturenames:
        uses_firefox = metafunc.definition.get_closest_marker("firefox")
        names = ["chromium", "firefox"] if uses_firefox else ["chromium"]
        metafunc.parametrize("browser", names, indirect=True)


class OpenPage:
    """A page in the browser, with the actions of a reader of the report."""

    def __init__(self, page, download_directory):
        self.page = page
        self.download_directory = download_directory

    def wait_until_idle(self):
        self.page.wait_for_function("() => document.body.ariaBusy === 'false'")

    def get_chart(self, label):
        surface = self.page.locator(f'[role=application][aria-label="{label}"]')
        surface.evaluate("element => element.scrollIntoView({block: 'center'})")
        return surface

    def get_point(self, label, across, up):
        box = self.get_chart(label).bounding_box()
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def click(self, label, across, up):
        self.page.mouse.click(*self.get_point(label, across, up))
        self.wait_until_idle()

    def drag(self, label, start, end):
        self.page.mouse.move(*self.get_point(label, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.get_point(label, *end))
        self.page.mouse.up()
        self.wait_until_idle()

    def wait_for_download(self, action):
        """The bytes of the file that `action` saves. Firefox's download events lack what Playwright needs."""
        if self.page.context.browser.browser_type.name == "chromium":
            with self.page.expect_download() as download:
                action()
            return download.value.path().read_bytes()
        old_files = set(self.download_directory.iterdir())
        action()
        deadline = time.monotonic() + DOWNLOAD_TIMEOUT_SECONDS
        previous_contents = None
        while time.monotonic() < deadline:
            time.sleep(DOWNLOAD_POLL_SECONDS)
            # Firefox writes to a temporary name and then renames the file, so two polls must agree.
            with suppress(FileNotFoundError):
                contents = {
                    file: file.read_bytes() for file in set(self.download_directory.iterdir()) - old_files
                }
                if contents == previous_contents and len(contents) == 1:
                    [(file, data)] = contents.items()
                    if data and file.suffix != ".part":
                        return data
                previous_contents = contents
        raise TimeoutError(f"no download within {DOWNLOAD_TIMEOUT_SECONDS} s")

    def download_file(self, button):
        return self.wait_for_download(button.click)

    def navigate(self, fragment):
        self.page.evaluate("fragment => location.hash = fragment", fragment)
        self.wait_until_idle()

    def list_criteria(self):
        return self.page.locator(".criterion").all_text_contents()

    def save_selection(self):
        """The table that the gallery saves."""
        text = self.download_file(self.page.locator("#levels").get_by_text("Save CSV"))
        return pd.read_csv(io.BytesIO(text), dtype={"set": str, "level": str})

    def list_gallery_names(self):
        return self.page.locator("#levels .thumbnail .name").all_text_contents()

    def has_overflow(self):
        return self.page.evaluate("() => document.documentElement.scrollWidth > innerWidth")


@pytest.fixture(scope="module")
def download_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def get_browser(download_directory):
    """Launches each browser on first use."""
    browsers = {}
    with sync_playwright() as playwright:

        def get_by_name(name):
            if name not in browsers:
                package = "firefox-esr" if name == "firefox" else name
                path = shutil.which(package) or shutil.which(name)
                assert path, f"the pages' tests need {name}; install it with `sudo apt-get install {package}`"
                options = FIREFOX_OPTIONS if name == "firefox" else {}
                browsers[name] = getattr(playwright, name).launch(
                    executable_path=path, downloads_path=download_directory, **options
                )
            return browsers[name]

        yield get_by_name


@pytest.fixture
def browser(request, get_browser):
    return get_browser(request.param)


class PageOpener:
    """Opens pages, and collects their errors."""

    def __init__(self, download_directory):
        self.download_directory = download_directory
        self.contexts = []
        self.errors = []

    def open_page(
        self, browser, path, suffix="", *, width=1400, height=1000, context=None, server_url=None, **options
    ):
        """`context` is an earlier page's, for a second tab. Requests to `server_url` may fail."""

        def check_message(message):
            if message.type in ("error", "warning") and not server_url:
                self.errors.append(message.text)

        def check_request(request):
            if not request.url.startswith((path.as_uri(), "data:", "blob:", server_url or "data:")):
                self.errors.append(request.url)

        if context is None:
            context = browser.new_context(viewport={"width": width, "height": height}, **options)
            self.contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(f"{error.message} {error.stack}"))
        page.on("console", check_message)
        page.on("request", check_request)
        page.goto(path.as_uri() + suffix)
        self.check_errors()
        return OpenPage(page, self.download_directory)

    def check_errors(self):
        errors, self.errors = self.errors, []
        assert not errors


@pytest.fixture
def open_page(browser, download_directory):
    opener = PageOpener(download_directory)
    yield partial(opener.open_page, browser)
    for context in opener.contexts:
        context.close()
    opener.check_errors()


@pytest.fixture
def open_report(open_page):
    def open_path(*arguments, **options):
        report = open_page(*arguments, **options)
        report.wait_until_idle()
        return report

    return open_path


@pytest.fixture(scope="module")
def report_cache(download_directory):
    return PageOpener(download_directory), {}


@pytest.fixture
def reuse_report(browser, report_cache):
    """A report in its default view. The module's tests share its tab, since opening one takes a second."""
    opener, reports = report_cache

    def get_report(path):
        if (browser, path) not in reports:
            reports[browser, path] = opener.open_page(browser, path)
        report = reports[browser, path]
        report.navigate("")
        return report

    yield get_report
    opener.check_errors()


@pytest.fixture
def make_report(cli, open_report, tmp_path):
    """Opens the report on `tmp_path / "levels"`."""

    def make(*options, fragment="", **page_options):
        cli.run("report", tmp_path / "levels", "-o", tmp_path / "report.html", *options)
        assert str(tmp_path) not in (tmp_path / "report.html").read_text()
        report = open_report(tmp_path / "report.html", fragment, **page_options)
        assert not report.has_overflow()
        text = report.page.inner_text("main")
        assert not any(word in text for word in ("NaN", "undefined", "null", "nan%"))
        return report

    return make
