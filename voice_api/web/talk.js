// The talk button: hold it, or tap it to start and tap again to finish.

import { byId, h, withValue } from "./dom.js";
import { dismiss, notify } from "./notices.js";

const TAP_MS = 300;
const TAIL_MS = 150; // a thumb lifts before the last word is over
const LEAST_FRAMES = 10;
const KEPT_OPEN_MS = 20_000; // so that an answer's first word is not lost to the microphone's start
const BARS = 7;

export class TalkButton {
  #parts;
  #take = null;
  #pressedAt = 0;
  #closing = 0;
  #isThinking = false;
  #bars = Array.from({ length: BARS }, () => h("i"));

  constructor(parts) {
    const { link, player } = (this.#parts = parts);
    const button = byId("talk");
    byId("meter").append(...this.#bars);
    button.onpointerdown = (event) => {
      if (event.button) return;
      button.setPointerCapture(event.pointerId);
      this.#press();
    };
    button.onpointerup = button.onpointercancel = () => this.#release();
    button.oncontextmenu = (event) => event.preventDefault();
    // Enter and screen readers click without a pointer.
    button.onclick = (event) => event.detail || (this.#take ? this.#finish() : this.#begin(true));
    this.#useSpaceBar();
    addEventListener("pointerdown", (event) => button.contains(event.target) || byId("drive").open || player.interrupt());
    addEventListener("keydown", (event) => event.key === "Escape" && player.interrupt());
    document.addEventListener("visibilitychange", () => document.hidden && this.#finish());
    link.on("turn error down ack", (event) => event.offset || this.setThinking(false));
    link.on("error", () => this.#take && (this.#take.wasRefused = true));
    player.onchange(() => this.#show());
    this.#show();
  }

  get isRecording() {
    return this.#take !== null;
  }

  setThinking(isThinking) {
    this.#isThinking = isThinking && this.#parts.link.isUp;
    this.#show();
  }

  /** For drive mode, which takes the microphone over. */
  letGo() {
    if (this.#take) this.#end(this.#take);
    clearTimeout(this.#closing);
  }

  /** The space bar stays with a control that was reached by keyboard. */
  #useSpaceBar() {
    let isTabbing = false;
    addEventListener("pointerdown", () => (isTabbing = false), true);
    const isOurs = ({ code, target }) =>
      code === "Space" &&
      !byId("home").hidden &&
      !document.querySelector("dialog[open]") &&
      !target.closest(`input, textarea, select${isTabbing ? ", button:not(#talk), summary" : ""}`);
    addEventListener("keydown", (event) => {
      isTabbing ||= event.key === "Tab";
      if (!isOurs(event)) return;
      event.preventDefault();
      if (!event.repeat) this.#press();
    });
    addEventListener("keyup", (event) => {
      if (!isOurs(event)) return;
      event.preventDefault();
      this.#release();
    });
    addEventListener("blur", () => this.#release());
  }

  #press() {
    if (this.#take) return this.#finish();
    this.#pressedAt = Date.now();
    this.#begin(false);
  }

  #release() {
    const take = this.#take;
    if (!take || take.isLatched) return;
    if (Date.now() - this.#pressedAt > TAP_MS) this.#finish();
    else if (take.stoppedSpeech) this.#end(take);
    else take.isLatched = true;
    this.#show();
  }

  async #begin(isLatched) {
    const { link, microphone, player, stage } = this.#parts;
    if (!stage.mayGoOn()) return;
    const take = (this.#take = { isLatched, stoppedSpeech: player.interrupt(), early: [], recording: null });
    player.isMuted = true;
    clearTimeout(this.#closing);
    microphone.onaudio = (pcm, level) => {
      this.#meter(level);
      if (take.recording) return take.recording.add(pcm);
      if (take.early.push(pcm) === 1) this.#show();
      if (take.early.length < LEAST_FRAMES) return;
      stage.hearing("…");
      take.recording = link.record({ format: "pcm", sample_rate_hz: microphone.rateHz });
      take.early.forEach(take.recording.add);
    };
    this.#show();
    try {
      await microphone.open();
      dismiss("microphone");
    } catch (error) {
      notify("microphone", error.message);
      this.#end(take);
    }
    if (!this.#take) this.#closeLater();
  }

  #finish() {
    const take = this.#take;
    if (take) setTimeout(() => this.#end(take), TAIL_MS);
  }

  #end(take) {
    const { link, microphone, player, stage } = this.#parts;
    if (this.#take !== take) return;
    [this.#take, microphone.onaudio, player.isMuted] = [null, null, false];
    const isOnItsWay = Boolean(take.recording?.end()) && !take.wasRefused;
    if (take.recording && !link.isUp) stage.hearing("");
    this.#closeLater();
    this.setThinking(isOnItsWay);
  }

  #closeLater() {
    clearTimeout(this.#closing);
    this.#closing = setTimeout(() => this.#parts.microphone.close(), KEPT_OPEN_MS);
  }

  #meter(level) {
    const middle = (BARS - 1) / 2;
    withValue(byId("talk"), "level", level);
    this.#bars.forEach((bar, n) => withValue(bar, "share", (1 - Math.abs(n - middle) / BARS) * (0.6 + 0.4 * Math.random())));
  }

  #show() {
    const take = this.#take;
    const hasKeys = matchMedia("(hover: hover) and (pointer: fine)").matches;
    const [state, hint] =
      (take?.early.length && ["listening", take.isLatched ? "Listening. Tap to finish" : "Listening. Let go to finish"]) ||
      (take && ["starting", "Starting the microphone…"]) ||
      (this.#isThinking && ["thinking", "One moment…"]) ||
      (this.#parts.player.isSpeaking && ["speaking", hasKeys ? "Click or press Esc to stop" : "Touch anywhere to stop"]) ||
      ["idle", hasKeys ? "Hold to talk, or hold the space bar" : "Hold to talk"];
    byId("talk").dataset.state = state;
    byId("talk").setAttribute("aria-pressed", this.isRecording);
    byId("hint").textContent = hint;
  }
}
