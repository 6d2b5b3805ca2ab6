from playwright.sync_api import expect

from tests.accounts.people import PASSWORD
from tests.practice.browsing import PHONE, expect_saved, option, start_sample, submit_anyway
from tests.processes import Site


def create_account(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()


def test_a_guest_joins_by_invitation_and_finds_the_history_on_another_device(browser, tmp_path):
    with Site(tmp_path).serving() as site:
        teacher, phone, laptop = (browser.new_page(base_url=site.url, viewport=PHONE) for _ in range(3))
        teacher.goto(next(word for word in site.log.read_text().split() if "/account/join/" in word))
        create_account(teacher, "teacher")
        teacher.get_by_role("button", name="New invitation link").click()
        expect(teacher.get_by_alt_text("QR code")).to_be_visible()

        start_sample(phone)
        option(phone, "32", 2).check()
        expect_saved(phone)
        submit_anyway(phone)
        phone.wait_for_url("**/review/")
        review, score = phone.url, phone.locator("#your-score").inner_text()
        phone.goto(teacher.locator("figcaption").inner_text())
        phone.get_by_label("Yes, add it to my account").check()
        create_account(phone, "hana")
        phone.wait_for_url(f"{site.url}/")

        laptop.goto(review)
        laptop.get_by_label("Username").fill("hana")
        laptop.get_by_label("Password").fill(PASSWORD)
        laptop.get_by_role("button", name="Sign in").click()
        expect(laptop.locator("#your-score")).to_have_text(score, use_inner_text=True)
