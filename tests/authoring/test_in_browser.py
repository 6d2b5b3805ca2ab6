from playwright.sync_api import expect

from tests.authoring.test_uploading import PAGE

SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.create_user("importer", is_staff=True), "django.contrib.auth.backends.ModelBackend")
print(client.cookies["sessionid"].value)
"""


def test_a_teacher_goes_from_a_paste_without_a_key_to_a_playable_problem(site, browser):
    page = browser.new_page()
    page.context.add_cookies([{"name": "sessionid", "value": site.python(SIGN_IN), "url": site.url}])
    page.goto(f"{site.url}/import/")
    page.fill("[name=text]", PAGE)
    page.get_by_role("button", name="Preview").click()
    page.fill("[name=collection]", "Pasted")
    expect(page.locator("[data-use]")).to_have_count(4, timeout=120_000)
    expect(page.locator("[name=key-1-0]")).to_have_value("")
    for button in page.locator("[data-use]").all():
        button.click()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Start the exam").click()
    expect(page.locator("select[name^=answer-]")).to_have_count(4)
