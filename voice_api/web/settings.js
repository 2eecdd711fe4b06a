// The settings sheet. Each change is saved as it is made.

import { call } from "./api.js";
import { button, byId, h } from "./dom.js";
import { clock, day, tag } from "./format.js";

const ACCENTS = { US: "American", GB: "British" };

/** `unpaired` is called when this device has revoked itself. */
export function setUpSettings(unpaired) {
  const sample = new Audio();

  async function attempt(work, done = "") {
    byId("settings-problem").textContent = "";
    try {
      await work();
      byId("saved").textContent = done;
    } catch (error) {
      [byId("settings-problem").textContent, byId("saved").textContent] = [error.message, ""];
      byId("settings").scrollTop = 0;
    }
  }

  async function load() {
    const settings = await call("GET", "settings");
    const noAccount = h("li.row", "None yet. On your server, run: saymail account add");
    byId("accounts").replaceChildren(...(settings.accounts.length ? settings.accounts.map(account) : [noAccount]));
    byId("devices").replaceChildren(...settings.devices.map(device));
    byId("voice").replaceChildren(...settings.voices.map((name) => new Option(voiceName(name), name)));
    for (const name of ["voice", "speed", "signature"]) byId(name).value = settings[name];
    byId("private").checked = settings.private_mode;
    byId("speed").oninput();
    byId("settings-body").hidden = false;
  }

  function save(changes, playsSample) {
    byId("saved").textContent = changes.voice ? "Fetching the voice…" : "Saving…";
    return attempt(async () => {
      await call("PATCH", "settings", changes);
      if (!playsSample) return;
      URL.revokeObjectURL(sample.src);
      sample.src = URL.createObjectURL(await call("POST", "speech", { text: "This is how I’ll read your mail." }));
      sample.play().catch(() => {});
    }, "Saved");
  }

  function device({ id, name, created_at: added, current }) {
    const revoke = () =>
      confirm(current ? "Unpair this device? It will need a new code." : `Revoke ${name}?`) &&
      attempt(async () => {
        await call("DELETE", `devices/${id}`);
        await (current ? unpaired() : load());
      });
    const control = button(current ? "Unpair" : "Revoke", revoke);
    control.setAttribute("aria-label", `${control.textContent} ${name}`);
    return h("li.row", h("span", name, h("small", current ? "This device" : `Paired ${day(added)}`)), control);
  }

  byId("open-settings").onclick = async () => {
    await attempt(load);
    byId("settings").showModal();
  };
  byId("voice").onchange = ({ target }) => save({ voice: target.value }, true);
  byId("speed").oninput = () => (byId("speed-shown").textContent = `${Number(byId("speed").value).toFixed(1)}×`);
  byId("speed").onchange = ({ target }) => save({ speed: Number(target.value) }, true);
  byId("private").onchange = ({ target }) => save({ private_mode: target.checked });
  byId("signature").onchange = ({ target }) => save({ signature: target.value });
}

function account({ address, synced_at: synced, signed_out: signedOut, error }) {
  const [state, line] =
    (signedOut && [tag("Signed out", "bad"), "Sign in again on your server: saymail account add"]) ||
    (error && [tag("Sync failed", "bad"), error]) ||
    (synced && [tag("Synced", "good"), `Last synced ${day(synced)} at ${clock(synced)}`]) ||
    [tag("Syncing", "warn"), "Newest mail first. You can talk meanwhile."];
  return h("li.row", h("span", address, h("small", line)), state);
}

function voiceName(name) {
  const [, region, speaker] = name.match(/^[a-z]+_([A-Z]+)-(\w+)-/) ?? [];
  if (!speaker) return name.split("/").pop();
  const shown = speaker === "ljspeech" ? "LJ" : speaker[0].toUpperCase() + speaker.slice(1);
  return `${shown} (${ACCENTS[region] ?? region})`;
}
