// People, times and amounts as they are shown.

import { h, withValue } from "./dom.js";

const DAY_MS = 86_400_000;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const nameOf = (person) => person.name || person.address;
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const clock = (time) => new Date(time).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });

export function day(time) {
  const midnight = (date) => new Date(date).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(time) - midnight(Date.now())) / DAY_MS);
  if (Math.abs(days) < 2) return relative.format(days, "day");
  const year = Math.abs(days) > 300 ? "numeric" : undefined;
  return new Date(time).toLocaleDateString([], { weekday: "short", month: "short", day: "numeric", year });
}

export const moment = (time) => (day(time) === "today" ? clock(time) : day(time));

export function avatar(person) {
  const words = nameOf(person).split("@")[0].match(/\p{L}+/gu) ?? ["?"];
  const initials = [words[0], ...words.slice(1).slice(-1)].map((word) => [...word][0]).join("");
  const hue = [...person.address].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  return withValue(h("span.avatar", { "aria-hidden": "true" }, initials.toUpperCase()), "hue", hue);
}

/** The top of a card: who, a line about them, and something at the side. */
export function heading(person, title, line, side) {
  return h("div.who", avatar(person), h("div", h("strong", title), line && h("small", line)), side);
}

export const tag = (text, kind = "calm") => h(`span.tag.${kind}`, text);
