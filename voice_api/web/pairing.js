// Trades a pairing code for this device's token.

import { call, token } from "./api.js";
import { byId } from "./dom.js";

const DEVICES = { iPhone: "iPhone", iPad: "iPad", Android: "Android phone", Macintosh: "Mac", Windows: "Windows PC" };
const INSTALL_FIRST =
  "To install Saymail, tap Share and then Add to Home Screen, open it from there, and type this code: an installed app does not share Safari’s storage. Or pair Safari itself.";

/** Resolves once the device is paired. */
export function pair(code = "", problem = "") {
  const kind = Object.keys(DEVICES).find((word) => navigator.userAgent.includes(word));
  const isSafariTab = navigator.standalone === false && navigator.maxTouchPoints > 0;
  [byId("home").hidden, byId("pairing").hidden] = [true, false];
  [byId("pair-code").value, byId("pair-name").value] = [code, DEVICES[kind] ?? "Computer"];
  byId("pair-problem").textContent = problem;
  if (code && isSafariTab) byId("pair-how").textContent = INSTALL_FIRST;
  return new Promise((paired) => {
    byId("pair-form").onsubmit = async (event) => {
      const submit = byId("pair-form").querySelector("button");
      event.preventDefault();
      submit.disabled = true;
      try {
        token.set((await call("POST", "pair", { code: byId("pair-code").value, name: byId("pair-name").value })).token);
        paired();
      } catch (error) {
        byId("pair-problem").textContent = error.message;
      }
      submit.disabled = false;
    };
    if (code && !isSafariTab) byId("pair-form").requestSubmit();
  });
}
