// A draft: read it, edit it in place, send it, undo that, or park it.

import { call, serverNow } from "../api.js";
import { kept } from "../device.js";
import { button, h, icon, withValue } from "../dom.js";
import { clock, day, heading, nameOf, tag } from "../format.js";
import { dismiss, notify } from "../notices.js";
import { event, warning } from "./lists.js";
import { aboutRecipient } from "./research.js";

const LONGEST_COUNTDOWN_MS = 120_000;
const DOUBLE_TAP_MS = 600; // Send may appear under a finger that is still tapping

export function statusTag(card) {
  if (card.status === "sent") return card.delivered ? tag("Sent", "good") : tag("Filed, not delivered", "warn");
  return tag(
    ...({
      held: ["Confirmed", "good"],
      sending: ["Sending", "good"],
      failed: ["Not sent", "bad"],
      unknown: ["May have gone", "warn"],
      discarded: ["Discarded"],
    }[card.status] ?? [card.parked ? "Parked" : "Draft"]),
  );
}

export class DraftView {
  element = h("article.card.draft", { "aria-label": "Draft" });
  card = null;
  isEditing = false;
  #act;
  #isSaving = false;
  #picker = null;
  #timer = 0;

  constructor(act) {
    this.#act = act;
  }

  get isAboutToGo() {
    const left = Date.parse(this.card.send_at) - serverNow();
    return this.card.status === "held" && left > -5000 && left < LONGEST_COUNTDOWN_MS;
  }

  /** The stored version is not what is on the screen, so nothing may confirm it. */
  get hasUnsavedWords() {
    const [subject, body] = this.element.querySelectorAll("input, textarea");
    return this.isEditing && (subject.value !== this.card.subject || body.value !== this.card.body);
  }

  /** What is being typed stays, unless this is the answer to saving it. */
  show(card) {
    const isSame = this.card?.version === card.version && this.card.status === card.status;
    const typed = !this.card && card.status === "draft" && kept.get(`edit/${card.id}`); // on an earlier page
    this.card = card;
    if (typed?.version === card.version) this.#edit(typed);
    else if (!(this.isEditing && isSame && !this.#isSaving)) this.#read();
    return this;
  }

  #read() {
    const { card } = this;
    kept.set(`edit/${card.id}`, null);
    this.isEditing = this.#isSaving = false;
    clearInterval(this.#timer);
    this.#fill(
      card.event ? event(card.event) : [h("h2", card.subject || "(no subject)"), h("p.body", card.body)],
      card.attachments.length && h("p.files", icon("file"), card.attachments.join(", ")),
      card.undelivered.length && warning(`Not delivered to ${card.undelivered.join(", ")}.`),
      card.warnings.map(warning),
      this.#buttons(),
      aboutRecipient(card.research),
    );
  }

  #edit(words = this.card) {
    const { id, version } = this.card;
    const oninput = () => kept.set(`edit/${id}`, { version, subject: subject.value, body: body.value });
    const subject = h("input", { "aria-label": "Subject", value: words.subject, maxlength: 400, oninput });
    const body = h("textarea", { "aria-label": "Message", rows: 8, oninput }, words.body);
    const save = () => {
      if (!this.hasUnsavedWords) return this.#read();
      this.#isSaving = this.#act.press("edit", this.card, { subject: subject.value, body: body.value });
    };
    this.isEditing = true;
    this.#fill(subject, body, h("div.actions", button("Save", save, "primary"), button("Cancel", () => this.#read())));
    body.focus();
  }

  /** The picker is kept off the card, which may be drawn again while it is open. */
  #pickFile() {
    const onchange = async ({ target: { files: [file] } }) => {
      if (!file) return;
      notify("attaching", `Uploading ${file.name}…`, {});
      try {
        const { id } = await call("POST", `files?name=${encodeURIComponent(file.name)}`, file);
        this.#act.press("attach", this.card, { file: id });
      } catch (error) {
        notify("error", `${file.name} was not attached. ${error.message}`);
      }
      dismiss("attaching");
    };
    (this.#picker = h("input", { type: "file", onchange })).click();
  }

  #fill(...content) {
    const { to, cc, bcc, sender } = this.card;
    const line = (label, people) =>
      people.length && h("p.also", h("b", label), people.map((one) => `${one.name} <${one.address}>`.trim()).join(", "));
    const top = heading(to[0], to.map(nameOf).join(", "), to.map((one) => one.address).join(", "), statusTag(this.card));
    const from = sender && h("p.also", h("b", "From"), sender.address);
    this.element.dataset.status = this.card.status;
    this.element.replaceChildren(...[top, line("Cc", cc), line("Bcc", bcc), from, content].flat(2).filter(Boolean));
  }

  #buttons() {
    const { card } = this;
    const drawnAt = Date.now();
    const isSettled = (action) => action !== "send" || Date.now() - drawnAt > DOUBLE_TAP_MS;
    const press = (label, action, kind) => button(label, () => isSettled(action) && this.#act.press(action, card), kind);
    if (card.status === "held") return this.#countdown(press(this.isAboutToGo ? "Undo" : "Don’t send", "undo", "strong"));
    if (card.status === "discarded") return h("div.actions", press("Bring it back", "undo"));
    if (card.status === "unknown" && card.unsubscribe === "one_click") return warning("If their mail keeps coming, ask again or block them.");
    if (card.status === "unknown") return warning("Look in your Sent folder, then say “it went” or “it didn’t go”.");
    if (card.status !== "draft" && card.status !== "failed") return null;
    return h(
      "div.actions",
      press(card.status === "failed" ? "Send again" : "Send", "send", "primary"),
      !card.event && !card.unsubscribe && button("Edit", () => this.#edit()),
      !card.event && !card.unsubscribe && button("Attach", () => this.#pickFile()),
      !card.parked && press("Park", "park"),
      press("Discard", "discard"),
    );
  }

  /** Undo is on the right, so that a double tap on Send does not reach it. */
  #countdown(undo) {
    const at = this.card.send_at;
    if (!this.isAboutToGo) return h("div.countdown", h("span", `Goes ${day(at)} at ${clock(at)}`), undo);
    const [label, total] = [h("span", { role: "timer" }), Math.max(Date.parse(at) - serverNow(), 1)];
    const row = h("div.countdown", label, undo);
    const tick = () => {
      const left = Math.max(Date.parse(at) - serverNow(), 0);
      label.textContent = left ? `Sending in ${Math.ceil(left / 1000)} s` : "Time’s up. Waiting for news…";
      withValue(row, "left", left / total);
      if (!left) clearInterval(this.#timer);
    };
    this.#timer = setInterval(tick, 100);
    tick();
    return row;
  }
}
