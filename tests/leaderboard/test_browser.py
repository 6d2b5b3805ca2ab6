from playwright.sync_api import expect

HOSTILE = "<a href=x>y</a>"


def test_charts_are_drawn_with_names_as_text_and_plotly_loads_only_for_them(site, browser):
    site.python(f"from tests.leaderboard.helpers import *; add_system(make_quiz(4, 'charted'), {HOSTILE!r}, [1, 2])")
    page = browser.new_page(color_scheme="dark", viewport={"width": 390, "height": 800})
    errors, requests = [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    page.goto(f"{site.url}/runs/")
    assert not any("plotly" in url for url in requests)
    page.goto(f"{site.url}/leaderboard/charted/")
    label = page.locator(".plot .ytick text").first
    expect(label).to_have_text(f"1. {HOSTILE}", timeout=60_000)
    assert label.evaluate("text => text.style.fill") == page.evaluate("getComputedStyle(document.body).color")
    link_colour = page.locator("tbody th a").first.evaluate("link => getComputedStyle(link).color")
    assert page.locator(".plot .point").first.evaluate("point => point.style.fill") == link_colour
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert errors == []
