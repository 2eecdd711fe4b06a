// The REST routes.

import { device } from "./device.js";

export const LOST = "Saymail can’t be reached. Check your connection, and that saymail serve is running.";

let skewMs = 0;

/** A phone's clock may be wrong, and the undo window is the server's. */
export const serverNow = () => Date.now() + skewMs;

/** Fails with an error that has the protocol's `code`, or "lost", and a sentence to show. */
export async function call(method, path, body, waitMs) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", ...(device.token && { Authorization: `Bearer ${device.token}` }) };
  const signal = waitMs && AbortSignal.timeout(waitMs);
  const asked = Date.now();
  const response = await fetch(`/v1/${path}`, { method, headers, body: isFile ? body : JSON.stringify(body), signal }).catch(() => null);
  const isJson = response?.headers.get("content-type")?.includes("json");
  if (!response?.ok) {
    const { code = "lost", message = LOST } = isJson ? await response.json() : {};
    throw Object.assign(new Error(message), { code });
  }
  const skew = Date.parse(response.headers.get("date")) + 1000 - Date.now();
  if (Date.now() - asked < 1000) skewMs = Math.abs(skew) > 2500 ? skew : 0;
  if (response.status === 204) return null;
  return isJson ? response.json() : response.blob();
}
