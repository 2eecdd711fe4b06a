"""The web app, as a person uses it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.speech_data import as_pcm
from saymail.pairing import pairing_link
from tests.support import filed
from voice_api.speaker import as_wav

SIZES = {
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
# Keeps hold of what the browser gives the app, and changes none of it.
_WATCH = """
window.seen = { tracks: [], sounding: new Set(), played: [], buttons: {}, locks: 0, tones: 0 };
const after = (owner, name, note) => {
  const real = owner?.[name];
  if (real) owner[name] = function (...given) {
    const result = real.apply(this, given);
    note.call(this, result, ...given);
    return result;
  };
};
after(navigator.mediaDevices, "getUserMedia", (asked) =>
  asked.then((stream) => seen.tracks.push(...stream.getTracks()), () => {}));
after(AudioBufferSourceNode.prototype, "start", function () {
  seen.sounding.add(this);
  this.addEventListener("ended", () => seen.sounding.delete(this));
});
after(OscillatorNode.prototype, "start", () => seen.tones++);
after(HTMLMediaElement.prototype, "play", function () { this.loop || seen.played.push(this.src) });
after(navigator.mediaSession, "setActionHandler", (_, name, act) => (seen.buttons[name] = act));
after(navigator.wakeLock, "request", () => seen.locks++);
seen.transcripts = 0;
after(JSON, "parse", (event) => event?.type === "transcript" && seen.transcripts++);
"""


class App:
    def __init__(self, page, parts, relay, recording, voice):
        self.page, self.parts, self.relay = page, parts, relay
        self._recording, self._voice = recording, voice
        self.url, self.faults = f"http://127.0.0.1:{relay.port}", []
        self.answer, self.draft = page.locator("#answer"), page.locator("#cards .draft").first
        self.notices = page.locator("#notices")
        page.add_init_script(_WATCH)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda m: "Security Policy" in m.text and self.faults.append(m.text))
        page.on("dialog", lambda dialog: dialog.accept())

    def paired(self):
        self.page.goto(pairing_link(self.parts, self.url)[0])
        return self.connected()

    def connected(self):
        expect(self.button("Drafts,", exact=False)).to_be_visible()
        expect(self.page.locator("#status")).to_be_empty()
        return self

    def button(self, name, exact=True):
        return self.page.get_by_role("button", name=name, exact=exact)

    def press_send(self):
        self.page.wait_for_timeout(700)  # sooner, it is taken for half of a double tap
        self.button("Send").click()

    def seen(self, what):
        return self.page.evaluate(f"seen.{what}")

    def until(self, condition):
        for _ in range(600):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError("It did not happen in 30 seconds.")

    def ask(self, text, answer):
        if not self.page.locator("#text").is_visible():
            self.button("Type").click()
        self.page.locator("#text").fill(text)
        self.page.keyboard.press("Enter")
        expect(self.answer).to_contain_text(answer)

    def lose_microphone(self):
        self.page.evaluate("seen.tracks.forEach((track) => track.stop())")

    def prepare(self, words, lead_s=0.3):
        """Puts synthetic speech in the microphone, for when it is next opened."""
        pcm = bytes(2 * int(16_000 * lead_s)) + as_pcm(self._voice(words))
        self._recording.write_bytes(as_wav(pcm, 16_000))
        self.lose_microphone()
        return len(pcm) / 32_000

    def speak(self, words, by_key=False, meanwhile=lambda: None):
        seconds, page = self.prepare(words), self.page
        if by_key:
            page.keyboard.down("Space")
        else:
            page.locator("#talk").hover()
            page.mouse.down()
        expect(page.locator("#talk")).to_have_attribute("data-state", "listening")
        page.wait_for_timeout(1000 * seconds + 300)
        meanwhile()
        page.keyboard.up("Space") if by_key else page.mouse.up()

    def sent(self):
        return filed(self.parts.settings.home)

    def drafts(self):
        return self.parts.office.drafts.with_status("draft")

    def serious_findings(self):
        found = Axe().run(self.page).response["violations"]
        return [
            (one["id"], [node["html"] for node in one["nodes"]])
            for one in found
            if one["impact"] in ("serious", "critical")
        ]
