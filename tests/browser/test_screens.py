import re

import pytest
from playwright.sync_api import expect

from saymail.cli.pairing import pairing_link
from saymail.store.devices import list_devices, revoke_device
from tests.support import connect, eml

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script><b>x</b>'
CARDS = {
    "What needs my attention?": ".message",
    "Who hasn't replied to me?": "[aria-label^=Nudge]",
    "What's on my calendar next week?": ".event",
    "Who have I lost touch with?": ".tag",
    "How was my week?": ".columns",
    "Who is Dana Whitfield?": "dl",
    "Tell Sam the van is booked": ".choice",
}


@pytest.mark.parametrize(("size", "scheme"), [("phone", "light"), ("desktop", "dark")])
def test_every_screen_shows_its_cards_and_has_no_serious_finding(open_app, size, scheme):
    app = open_app(size, scheme, paired=False)
    page = app.page

    def check():
        assert app.serious_findings() == []
        assert page.evaluate("stage.scrollWidth <= stage.clientWidth")

    page.goto(app.url)
    page.get_by_label("Pairing code").fill("WRONG-CODE")
    app.button("Pair this device").click()
    expect(page.locator("#pair-problem")).to_contain_text("run saymail pair again")
    check()
    page.get_by_label("Pairing code").fill(pairing_link(app.parts, app.url)[1].lower())
    app.button("Pair this device").click()
    app.connected()
    check()
    for question, card in CARDS.items():
        app.ask(question, "")
        expect(page.locator("#heard")).to_have_text(question)
        expect(page.locator(f"#cards {card}").first).to_be_visible()
        check()
    second = page.locator(".choice button").nth(1)
    name = second.locator("strong").inner_text()
    second.click()
    expect(app.draft.locator(".who")).to_contain_text(name)
    app.draft.locator("summary").click()
    check()
    for button, shown in (("Edit", "textarea[aria-label]"), ("Settings", "#devices li")):
        app.button(button).click()
        expect(page.locator(shown)).to_be_visible()
        check()


def test_a_nudge_can_be_parked_and_picked_up_again(app):
    app.ask("Who hasn't replied to me?", "")
    card = app.page.locator("#cards .card").nth(1)
    subject = card.locator("h2").inner_text()
    card.get_by_role("button").click()
    expect(app.draft.locator("h2")).to_contain_text(subject)
    app.button("Park").click()
    expect(app.draft).to_contain_text("Parked")
    app.page.reload()
    app.button("Drafts, 1 waiting").click()
    assert app.serious_findings() == []
    app.page.locator("#draft-list button").click()
    expect(app.draft.locator("h2")).to_contain_text(subject)


def test_a_file_is_picked_on_the_drafts_card(app, tmp_path):
    (file := tmp_path / "site plan.pdf").write_bytes(b"%PDF")
    app.ask("Tell Dana the van is booked", "Ready to go?")
    with app.page.expect_file_chooser() as chooser:
        app.button("Attach").click()
    chooser.value.set_files(file)
    expect(app.draft.locator(".files")).to_have_text("site plan.pdf")
    expect(app.answer).to_contain_text("Attached: site plan PDF that you shared.")


def test_a_mail_full_of_markup_stays_text(app, tmp_path):
    sender = '"<i>Zed</i> Zorn" <zed@zorn.example>'
    connect(app.parts, tmp_path / "mail", [eml(sender, "me@home.example", MARKUP, MARKUP)])
    app.ask("Read the latest message from zed@zorn.example", MARKUP)
    app.page.locator(".message summary").click()
    expect(app.page.locator(".message b")).to_have_text(MARKUP)
    expect(app.page.locator(".message .body")).to_have_text(MARKUP)
    app.ask(f"Reply saying {MARKUP}", "Ready to go?")
    expect(app.draft.locator("h2")).to_contain_text(MARKUP)
    assert app.page.locator("#stage :is(img, script, i)").count() == 0
    assert app.page.title() == "Saymail"
    with pytest.raises(Exception, match="TrustedHTML"):
        app.page.evaluate("document.body.innerHTML = '<b>x</b>'")
    app.faults.clear()


def test_settings_are_saved_and_a_revoked_device_is_put_out(app):
    page, store = app.page, app.parts.office.store
    app.button("Settings").click()
    expect(page.locator("#accounts")).to_contain_text("Synced")
    page.get_by_label("Signature").fill("Alex Morgan\nFernhill Studio")
    page.get_by_label("Private mode").check()
    page.get_by_label("Speed").fill("1.4")
    app.until(lambda: app.seen("played.length"))
    page.reload()
    app.connected().ask("Tell Dana the van is booked", "Ready to go?")
    expect(app.draft.locator(".body")).to_contain_text(re.compile("Fernhill Studio$"))
    app.button("Settings").click()
    expect(page.get_by_label("Private mode")).to_be_checked()
    expect(page.get_by_label("Speed")).to_have_value("1.4")

    revoke_device(store, list_devices(store)[0].name)
    expect(page.locator("#pair-problem")).to_contain_text("no longer paired")
    assert "van is booked" not in page.locator("#stage").text_content()


def test_a_refused_microphone_and_plain_http_say_what_to_do(open_app):
    app = open_app(may_listen=False)
    app.button("Talk").click()
    expect(app.notices).to_contain_text("Allow it for this site")
    app.url = app.url.replace("127.0.0.1", "lan.test")
    expect(app.paired().notices).to_contain_text("needs HTTPS")
    app.ask("How many unread messages do I have?", "unread")


def test_the_keyboard_alone_drafts_and_parks(open_app):
    app = open_app("desktop")
    keys = app.page.keyboard

    def tab_to(name):
        for _ in range(30):
            keys.press("Tab")
            if app.page.evaluate("document.activeElement.textContent") == name:
                return
        raise AssertionError(f"{name} cannot be reached.")

    tab_to("Type")
    keys.press("Space")
    keys.type("Tell Dana the van is booked\n")
    expect(app.draft).to_be_visible()
    tab_to("Park")
    keys.press("Space")
    expect(app.answer).to_contain_text("Parked.")
    expect(app.page.locator("#stage")).to_be_focused()


def test_this_one_is_the_card_that_was_opened(app):
    app.ask("Any new mail?", "unread")
    second = app.page.locator("article.card:has(.message)").nth(1)
    subject = second.locator("summary b").inner_text()
    second.locator("summary").click()
    expect(second.locator(".body")).to_be_visible()
    app.ask("Archive this one", "Archived")
    expect(app.answer).to_contain_text(subject.removeprefix("Re: ").split()[0], ignore_case=True)
