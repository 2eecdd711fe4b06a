// Offers the files that came from the share sheet. Any site can post one, so each needs a touch.

import { notify } from "./notices.js";

export async function offerShared(sendFile) {
  if (!isSecureContext) return;
  const cache = await caches.open("shared");
  for (const request of await cache.keys()) {
    const name = new URL(request.url).searchParams.get("name");
    notify(request.url, `A recording was shared with Saymail: ${name}`, {
      "Use it": async () => (await sendFile(await (await cache.match(request)).blob())) && cache.delete(request),
      Discard: () => cache.delete(request),
    });
  }
}
