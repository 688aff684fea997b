import pytest
from playwright.sync_api import expect, sync_playwright

from tests.pages import Tab
from tests.servers import Server, launch

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens tabs, each in a context of its own. None may log an error or look elsewhere."""
    tabs = []

    def opened(path="", *, on=server, **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        tabs.append(Tab(context.new_page(), on))
        return tabs[-1].open(path)

    yield opened
    for tab in tabs:
        tab.page.context.close()
    assert [problem for tab in tabs for problem in tab.problems] == []
