// What is known about a person. A source is named, and never linked.

import { h } from "../dom.js";
import { day, heading, nameOf } from "../format.js";

const jobOf = (found) => [found.role?.text, found.company].filter(Boolean).join(", ");

export function research({ research: found }) {
  return h("article.card", heading(found.person, nameOf(found.person), jobOf(found) || found.person.address), facts(found));
}

export function aboutRecipient(found) {
  const summary = h("summary", h("b", `About ${nameOf(found.person).split(" ")[0]}`), jobOf(found));
  return h("details.research", summary, facts(found));
}

function facts(found) {
  const sourced = (text, { url, kind }) => [text, h("small", url ?? `From the ${kind}`)];
  const rows = {
    "Last contact": [found.last_contact ? day(found.last_contact) : "No earlier mail"],
    Open: found.open_threads.map((thread) => `${thread.subject} (waiting on ${thread.waiting_on})`),
    Tone: found.tone ? [found.tone.text] : [],
    Industry: found.industry ? [found.industry.text] : [],
    Company: found.about ? [sourced(found.about.text, found.about.source)] : [],
    "Talk about": found.talking_points.filter((point) => point.kind !== "news").map((point) => point.text),
    News: found.news.map((item) => sourced(item.title, item.source)),
    Site: [found.pending ? "Still being read…" : found.site_problem].filter(Boolean),
  };
  const filled = Object.entries(rows).filter(([, values]) => values.length);
  return h("dl", filled.flatMap(([label, values]) => [h("dt", label), ...values.map((value) => h("dd", value))]));
}
