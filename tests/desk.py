"""Serve the review page, and drive it in a browser."""

from contextlib import contextmanager
from urllib.parse import urlencode

from evals.client import listening


@contextmanager
def serving(index, services, by="Ann"):
    arguments = "review", "--web", "--by", by, "--index", index
    with listening(index / "log", *arguments, **services.environment()) as server:
        yield server.url
    assert server.process.returncode == 0


class Desk:
    """A person at the page. Each step waits until the page has caught up."""

    def __init__(self, page, url):
        self.page, self._url = page, url
        self.pane, self.status = page.locator(".pane"), page.get_by_role("status")

    def wait(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def open(self, **address):
        self.page.goto(self._url.replace("#", f"?{urlencode(address)}#"))
        self.wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def search(self, disease):
        self.page.get_by_label("Disease", exact=True).fill(disease)
        self.press("Enter")

    def row(self, text):
        return self.page.locator(".row", has_text=text).first

    def card(self, section, text):
        return self.page.locator(f".{section} .card", has_text=text).first

    def button(self, name, within=None):
        within = within or self.page.locator(".decision")
        return within.get_by_role("button", name=name, exact=True)

    def click(self, target, within=None):
        (self.button(target, within) if isinstance(target, str) else target).click()
        self.wait()

    def follow(self, name):
        self.click(self.page.get_by_role("link", name=name).first)

    @contextmanager
    def replies_held(self, action):
        held = []
        self.page.route(f"**/api/{action}", lambda route: held.append(route))
        yield
        while not held:
            self.page.wait_for_timeout(10)
        for route in held:
            route.continue_()
        self.page.unroute(f"**/api/{action}")
        self.wait()
