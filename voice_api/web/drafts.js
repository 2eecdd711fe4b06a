// The list of drafts that have not gone, wherever they were made.

import { call } from "./api.js";
import { statusTag } from "./cards/draft.js";
import { button, byId, h } from "./dom.js";
import { heading, nameOf } from "./format.js";

export function setUpDrafts(link, act) {
  const [sheet, list] = [byId("drafts"), byId("draft-list")];

  function row(card) {
    const open = () => {
      sheet.close();
      act.press("open", card);
    };
    const top = heading(card.to[0], card.to.map(nameOf).join(", "), card.subject, statusTag(card));
    return button([top, h("span.quiet.excerpt", card.body)], open, "card");
  }

  async function refresh() {
    try {
      const { cards } = await call("GET", "drafts");
      byId("draft-count").textContent = cards.length || "";
      byId("open-drafts").setAttribute("aria-label", `Drafts, ${cards.length} waiting`);
      const none = h("p.aside", "No drafts are waiting. Those you park, and memos from a recorder, show up here.");
      list.replaceChildren(...(cards.length ? cards.map(row) : [none]));
    } catch (error) {
      list.replaceChildren(h("p.problem", error.message));
    }
  }

  byId("open-drafts").onclick = async () => {
    await refresh();
    sheet.showModal();
  };
  link.on("up announcement outcome", refresh);
  link.on("turn", ({ cards }) => cards.some((card) => card.type === "draft") && refresh());
}
