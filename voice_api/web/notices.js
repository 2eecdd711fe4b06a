// Messages from the app itself, each of which says what to do.

import { button, byId, h, icon } from "./dom.js";

const shown = new Map();

/** A later one with the same name takes its place. `actions` maps labels to functions. */
export function notify(name, text, actions = { Dismiss: null }) {
  if (shown.get(name)?.dataset.text === text) return;
  const buttons = Object.entries(actions).map(([label, act]) =>
    button(label, () => {
      dismiss(name);
      act?.();
    }),
  );
  const notice = h("div.notice", { "data-text": text }, icon("warning"), h("p", text), buttons.length && h("div", buttons));
  dismiss(name);
  shown.set(name, notice);
  byId("notices").append(notice);
  byId("stage").scrollTop = 0;
}

export function dismiss(name) {
  shown.get(name)?.remove();
  shown.delete(name);
}
