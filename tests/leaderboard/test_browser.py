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
    page.goto(f"{site.url}/leaderboard/charted/", wait_until="domcontentloaded")
    label = page.locator(".plot .ytick text").first
    expect(label).to_have_text(f"1. {HOSTILE}", timeout=120_000)
    assert label.evaluate("text => text.style.fill") == page.evaluate("getComputedStyle(document.body).color")
    link_colour = page.locator("tbody th a").first.evaluate("link => getComputedStyle(link).color")
    assert page.locator(".plot .point").first.evaluate("point => point.style.fill") == link_colour
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert errors == []


def test_staff_count_a_grid_watch_it_finish_and_read_its_effects(site, browser):
    session = site.python(
        "from tests.conftest import signed_in; from tests.factories import make_collection; "
        "make_collection('gridded'); print(signed_in('gridder', is_staff=True).session.session_key)"
    )
    page = browser.new_page()
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    page.goto(f"{site.url}/runs/grid/")
    page.get_by_label("Collection").select_option(label="gridded")
    page.get_by_label("off", exact=True).check()
    page.get_by_label("greedy").check()
    expect(page.locator("#count")).to_contain_text("This grid has 4 cells", timeout=30_000)
    page.get_by_role("button", name="Start the sweep").click()
    expect(page.locator("#live")).to_contain_text("4 of 4 problems", timeout=180_000)
    page.get_by_role("link", name="Which parameter matters").click()
    expect(page.get_by_role("rowheader", name="idf on → off")).to_be_visible()
