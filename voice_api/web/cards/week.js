// The week, as charts whose figures a screen reader gets too.

import { h, withValue } from "../dom.js";
import { nameOf } from "../format.js";

export function week({ totals, before, days, correspondents, open_followups: waiting, recommendation }) {
  const change = (now, then) => (now === then ? "no change" : `${Math.abs(now - then)} ${now > then ? "more" : "fewer"}`);
  const figure = (value, label, note) => h("div", h("b", `${value}`), label, h("small", note));
  return h(
    "article.card.week",
    h(
      "div.figures",
      figure(totals.received, "received", change(totals.received, before.received)),
      figure(totals.sent, "sent", change(totals.sent, before.sent)),
      figure(waiting, "unanswered", "of yours"),
    ),
    h("div.chart-top", h("h2", "Day by day"), h("span.key.received", "Received"), h("span.key.sent", "Sent")),
    h("div.columns", chart(days, ({ date }) => new Date(`${date}T12:00`).toLocaleDateString([], { weekday: "short" }))),
    correspondents.length && [h("h2", "Most in touch"), h("div.rows", chart(correspondents, ({ person }) => nameOf(person)))],
    recommendation && h("p.advice", recommendation),
  );
}

function chart(items, labelOf) {
  const most = Math.max(1, ...items.map((item) => item.received + item.sent));
  return items.map((item) =>
    h(
      "div",
      { role: "img", "aria-label": `${labelOf(item)}: ${item.received} received, ${item.sent} sent` },
      h("span.label", labelOf(item)),
      h("span.bar", ["received", "sent"].map((kind) => withValue(h(`i.${kind}`), "share", item[kind] / most)), h("small", `${item.received + item.sent}`)),
    ),
  );
}
