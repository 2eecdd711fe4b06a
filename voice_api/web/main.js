// Builds the parts and connects them.

import { LOST, token } from "./api.js";
import { byId, icon } from "./dom.js";
import { setUpDrafts } from "./drafts.js";
import { Drive } from "./drive.js";
import { count } from "./format.js";
import { Link } from "./link.js";
import { Microphone, NEEDS_HTTPS } from "./microphone.js";
import { dismiss, notify } from "./notices.js";
import { pair } from "./pairing.js";
import { Player } from "./player.js";
import { setUpSettings } from "./settings.js";
import { offerShared } from "./sharing.js";
import { shelf } from "./shelf.js";
import { unlockOnGesture } from "./sound.js";
import { Stage } from "./stage.js";
import { TalkButton } from "./talk.js";

const act = {
  say: (text) => ask({ type: "text", text }),
  press: (action, { id, version }, changes) => ask({ type: "card", action, id, version, ...changes }),
};
const link = new Link();
const parts = { link, microphone: new Microphone(), player: new Player(link), stage: new Stage(link, act) };
const talk = (parts.talk = new TalkButton(parts));
let code = "";

function ask(event) {
  if (talk.isRecording || !(["edit", "undo"].includes(event.action) || parts.stage.mayGoOn())) return false;
  parts.player.interrupt();
  if (!link.ask(event)) {
    notify("error", "That was not done, because there is no connection. Try again once it is back.");
    return false;
  }
  dismiss("error");
  talk.setThinking(true);
  return true;
}

function sendFile(file) {
  if (!parts.stage.mayGoOn()) return false;
  talk.letGo();
  talk.setThinking(true);
  return link.sendFile(file);
}

function showConnection() {
  const waiting = link.memosWaiting;
  byId("status").textContent = link.isUp ? "" : "Offline";
  if (link.isUp) return dismiss("connection");
  const memos = waiting
    ? `Kept on this device until it is back: ${count(waiting, "memo")}.`
    : "You can still record a memo, and it will be delivered later.";
  notify("connection", `${LOST} ${memos}`, {});
}

function showError({ code: kind, message, isKept }) {
  if (kind === "unauthorized") signOut(code ? "" : "This device is no longer paired. Run saymail pair for a new code.");
  else if (isKept) notify("kept", `${message} Your memo is kept on this device.`, { "Try again": () => link.start() });
  else notify("error", message);
}

function signOut(problem) {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  token.forget();
  parts.stage.clear();
  link.stop();
  return enter(problem);
}

async function enter(problem) {
  if (!token.get()) {
    const paired = pair(code, problem);
    code = "";
    await paired;
  }
  [byId("home").hidden, byId("pairing").hidden] = [false, true];
  if (!isSecureContext) notify("microphone", NEEDS_HTTPS);
  await link.start();
  offerShared(sendFile);
}

function readFragment() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", "/");
  code = fragment.get("pair") ?? "";
  if (fragment.has("share-failed")) notify("error", "No recording arrived. Share it again, or choose the file under Type.");
}

function setUpTyping() {
  byId("type").onclick = () => {
    byId("typing").hidden = !byId("typing").hidden;
    byId("type").setAttribute("aria-expanded", !byId("typing").hidden);
    byId("text").focus();
  };
  byId("typing").onsubmit = (event) => {
    event.preventDefault();
    if (byId("text").value.trim() && act.say(byId("text").value)) byId("text").value = "";
  };
  byId("choose-file").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    if (target.files.length) await sendFile(target.files[0]);
    target.value = "";
  };
  for (const suggestion of byId("suggestions").children) suggestion.onclick = () => act.say(suggestion.textContent);
}

function installWorker() {
  const address = "/app/worker.js";
  const policy = globalThis.trustedTypes?.createPolicy("worker", { createScriptURL: () => address });
  navigator.serviceWorker?.register(policy?.createScriptURL("") ?? address, { scope: "/" }).catch(() => {});
}

for (const control of document.querySelectorAll("[data-icon]")) control.prepend(icon(control.dataset.icon));
for (const sheet of document.querySelectorAll(".sheet")) sheet.querySelector(".close").onclick = () => sheet.close();
new Drive(parts);
setUpTyping();
setUpDrafts(link, act);
setUpSettings(() => shelf.clear().then(() => token.get() && signOut()));
link.on("up down shelved", showConnection);
link.on("up", () => (code = ""));
link.on("error", showError);
link.on("dropped", () => notify("error", "The connection was lost as you asked for something. Check whether it was done."));
link.on("shelved", ({ isKept }) => isKept || link.isUp || notify("error", "This browser could not store your memo. Keep the page open until Saymail is back."));
addEventListener("hashchange", () => {
  readFragment();
  if (!token.get()) enter();
});
unlockOnGesture();
installWorker();
readFragment();
enter();
