import pytest

from mail.people.address_book import AddressBook, Detail, Entry
from saymail.core.controls import Answer, Control
from saymail.features.people.commands import ForgetContact, LookUpPerson, MarkPerson, SaveContact

DANA = "dana@harbor-legal.example"


@pytest.fixture
def people(parts):
    return parts.office.people


def save(parts, *entries):
    AddressBook(parts.office.store).save(entries)


def test_a_dictated_address_is_spelled_corrected_and_only_then_saved(talk, people):
    assert talk.say("add Jane Smith to my contacts") == "What's the e-mail address for Jane Smith?"
    assert talk.say("j dot smith at acme dot com").endswith("at acme dot com. Is that right?")
    assert "S-M-Y-T-H" in talk.say("no, smyth not smith")
    assert "Jayne Smyth" in talk.say("the name is Jayne Smyth")
    assert people.entries() == []
    assert talk.say("yes") == "Added Jayne Smyth to your contacts."
    talk.say("tell her I am late")
    assert [person.address for person in talk.card.to] == ["j.smyth@acme.com"]


def test_a_missing_name_is_asked_for_and_the_address_can_be_said_again(talk, people):
    assert talk.say("add john at gmail dot com to my contacts") == "What's their name?"
    talk.say("it's john baker")
    assert talk.say("no").startswith("What's the right address?")
    talk.say("j o n at gmail dot com")
    talk.say("yes")
    assert people.entry("jon@gmail.com").name == "John Baker"


@pytest.mark.parametrize("then", ["cancel", "tell Tom his number is 555 0100"])
def test_moving_on_saves_nothing(talk, people, then):
    talk.say("Add a new contact for Daniel Bell, dbell@aol.com.")
    talk.say(then)
    talk.say("yes")
    assert people.entries() == []


def test_a_yes_to_a_contact_sends_no_draft(talk):
    talk.say("tell Dana the lease is signed")
    talk.say("add Lee Park to my contacts, lee at park dot example")
    assert talk.say("yes") == "Added Lee Park to your contacts."
    assert talk.sent() == []


def test_the_person_just_looked_up_can_be_added_and_given_a_number(talk):
    assert "isn't a saved contact" in talk.say("is Dana in my contacts?")
    assert talk.say("what's her number").startswith("Senior Counsel, Harbor Legal; 555-0142. From")
    assert talk.say("add her to my contacts") == "Added Dana Whitfield to your contacts."
    talk.say("her mobile number is five five five, oh one double two")
    talk.say("yes")
    assert talk.say("what's Dana's number") == "Dana Whitfield's mobile number is 5 5 5, 0 1 2 2."
    assert talk.say("how many contacts do I have").startswith("You have 1 saved contact.")


def test_a_new_address_gets_the_mail_but_a_second_one_does_not(talk, people):
    talk.say("add dw at home dot example to Dana's contact")
    talk.say("yes")
    assert talk.say("what's Dana's email").startswith("Dana Whitfield's e-mail address is dana at")
    talk.say("Dana's new email is dana at newco dot example")
    talk.say("yes")
    talk.say("tell Dana hello")
    assert [person.address for person in talk.card.to] == ["dana@newco.example"]
    assert people.addresses_of(DANA) == {DANA, "dw@home.example", "dana@newco.example"}


def test_a_namesake_can_be_someone_new(talk, people):
    assert talk.say("add Sam to my contacts, sam at zed dot com").endswith("Or someone new?")
    talk.say("someone new")
    talk.say("yes")
    assert [(one.name, one.addresses) for one in people.entries()] == [("Sam", ("sam@zed.com",))]


def test_looking_up_asks_which_and_says_what_is_unknown(talk, parts):
    home = (Detail("4 Elm Road, Leeds", "home"),)
    save(parts, Entry("Mom", phones=(Detail("555-0100", "home"),), postal=home, birthday="03-17"))
    assert talk.say("when is my mom's birthday") == "Mom's birthday is March 17."
    assert talk.say("where does Mom live") == "Mom's home address is 4 Elm Road, Leeds."
    assert talk.say("what's Mom's email address") == "I have no e-mail address for Mom."
    assert talk.say("what's Mom's work number").startswith("None is marked work. Mom's home")
    assert (
        talk.say("what's Xerxes's number") == "I can't find Xerxes in your contacts or your mail."
    )
    assert "Lindqvist" in talk.say("what's the number I have for Sam")
    assert talk.say("Okafor") == "I have no number for Sam Okafor."


def test_a_new_name_or_nickname_finds_the_person(talk):
    assert talk.say("rename Tom to robert chen") == "Tom Becker is now Robert Chen."
    assert talk.say("call Siobhan Shiv") == "Okay, Shiv means Siobhan Murphy."
    talk.say("tell Shiv and Robert the van is here")
    assert [person.name for person in talk.card.to] == ["Siobhan Murphy", "Robert Chen"]


@pytest.mark.parametrize("said", ["call Tom back", "call Tom Becker", "call Priya Jones"])
def test_a_phone_call_gives_no_nickname(talk, people, said):
    talk.say(said)
    assert people.entries() == []


def test_forgetting_asks_first_keeps_the_mail_and_can_be_taken_back(talk, parts, people):
    def offered():
        return DANA in {contact.person.address for contact in people.all()}

    inbox = parts.office.mailbox.inbox(100)
    assert talk.say("forget Dana") == "Forget Dana Whitfield? Their mail stays."
    talk.say("no")
    assert offered()
    talk.say("remove Dana from my contacts")
    assert talk.say("yes") == "I've forgotten Dana Whitfield."
    assert not offered()
    assert parts.office.mailbox.inbox(100) == inbox
    assert talk.say("add Dana to my contacts") == "Added Dana Whitfield to your contacts."
    assert offered()


def test_a_forgotten_person_is_no_longer_the_boss(talk):
    for said in ("Grace is my boss", "remove my boss from my contacts", "yes"):
        talk.say(said)
    assert "Grace" not in talk.say("tell my boss I'm late")


def test_one_address_or_number_can_be_forgotten(talk, parts, people):
    phones = (Detail("555-0100", "home"), Detail("555-0101", "work"))
    save(parts, Entry("Dana Whitfield", (DANA, "dw@home.example"), phones=phones))
    for said in ("delete Dana's work number", "remove dw@home.example from my contacts"):
        talk.say(said)
        talk.say("yes")
    assert [(one.addresses, one.phones) for one in people.entries()] == [((DANA,), phones[:1])]


def test_a_call_is_refused_with_what_is_known_of_the_number(talk):
    assert talk.say("call Tom") == "I can't make calls. I have no number for Tom Becker."


@pytest.mark.parametrize(
    ("name", "address", "saved"),
    [
        ("sam smith", "ssmith@yahoo dot com", ("Sam Smith", "ssmith@yahoo.com")),
        ("Will Ode", "will at ode dot org", ("Will Ode", "will@ode.org")),
        ("Mary Ann", "mary ann at acme dot com", ("Mary Ann", "maryann@acme.com")),
    ],
)
def test_a_name_and_an_address_are_saved_as_they_are_written(talk, people, name, address, saved):
    talk.do(SaveContact(verb="add", person=name, address=address))
    talk.do(Control(verb="yes"))
    assert [(one.name, *one.addresses) for one in people.entries()] == [saved]


def test_an_address_that_cannot_be_read_is_asked_for_again(talk, people):
    speech = talk.do(SaveContact(verb="add", person="Lee Park", address="lee at the park"))
    assert speech.startswith("I didn't get that e-mail address.")
    assert people.entries() == []


@pytest.mark.parametrize(
    "command",
    [
        SaveContact(verb="add", person="Dana"),
        SaveContact(verb="rename", person="Dana", name="Dee Field"),
        SaveContact(verb="nickname", person="Dana", name="Dee"),
    ],
)
def test_a_guessed_change_to_the_address_book_is_asked_about(talk, people, command):
    question = talk.do(command, sure=False)
    assert "Dana Whitfield" in question and question.endswith("?")
    assert people.entries() == []
    talk.do(Control(verb="yes"))
    assert [one.addresses for one in people.entries()] == [(DANA,)]


def test_a_birthday_is_forgotten_without_the_person(talk, parts, people):
    save(parts, Entry("Dana Whitfield", (DANA,), birthday="03-17"))
    question = talk.do(ForgetContact(person="Dana", detail=("birthday",)))
    assert question == "Forget Dana Whitfield's birthday?"
    talk.do(Control(verb="yes"))
    assert [(one.addresses, one.birthday) for one in people.entries()] == [((DANA,), "")]


def test_a_missing_contact_is_asked_for_and_may_have_only_a_number(talk, parts):
    save(parts, Entry("Ziggy Marsh", phones=(Detail("555-0100"),)))
    assert talk.do(LookUpPerson(verb="details", detail=("phone",))) == "Which contact?"
    assert talk.do(Answer(person=("Ziggy",))).startswith("Ziggy Marsh's number is 5 5 5")


def test_picking_a_person_does_not_confirm_a_guessed_change(talk):
    assert "Lindqvist" in talk.do(MarkPerson(verb="vip", person="Sam"), sure=False)
    assert talk.do(Answer(position="first")) == "Shall I make Sam Okafor a VIP?"
    assert talk.do(Control(verb="yes")) == "Sam Okafor is now a VIP."
