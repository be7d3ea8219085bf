"""Checks of how a page looks, for any test to make."""

import re

from axe_playwright_python.sync_playwright import Axe

SPILLS = """(all) => all
  .filter((node) => node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1)
  .map((node) => node.dataset.name ?? (node.id || node.className || node.tagName))"""
SMALL = """(all) => all
  .filter((node) => node.offsetParent && getComputedStyle(node).pointerEvents !== "none" && !node.matches(".rule-id"))
  .map((node) => [node, (node.closest("label, .stepper") ?? node).getBoundingClientRect()])
  .filter(([node, box]) => box.height < 43.5 || box.width < (node.matches(".grip") ? 23.5 : 43.5))
  .map(([node, box]) => `${Math.round(box.width)}x${Math.round(box.height)} ${node.outerHTML.slice(0, 120)}`)"""
SYNTAX = re.compile(r"[a-z]=|[a-z]:[a-z0-9]|\b\d+(r|h\d+m|d\d+h|m\d+s)\b|[a-z]/[a-z]+/[a-z]|-zeros\b")


def assert_accessible(page, within=None):
    """The scheme changes only colours, so the second pass needs only the rule about them."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for scheme, only in ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}), ("light", {}):
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate(
            "async ([within, options]) => (await axe.run(within ?? document, options)).violations",
            [within, {"resultTypes": ["violations"], **only}],
        )
        assert not [
            (scheme, each["id"], node["html"], node["failureSummary"])
            for each in found
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]


def assert_fits(page, selector="html"):
    """Nothing that the selector finds has to be scrolled."""
    assert not page.locator(selector).evaluate_all(SPILLS)


def assert_fit_for_a_finger(page, within="body"):
    assert not page.locator(within).locator("button, a, select, summary, input:not([type=hidden])").evaluate_all(SMALL)


def assert_no_syntax(locator):
    assert not [line for line in locator.inner_text().splitlines() if SYNTAX.search(line)]
