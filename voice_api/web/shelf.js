// Recordings that the server has not acknowledged yet. They outlive the page.

let opened;

function database() {
  const request = indexedDB.open("saymail");
  request.onupgradeneeded = () => request.result.createObjectStore("memos", { keyPath: "start.key" });
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function using(work) {
  const transaction = (await (opened ??= database())).transaction("memos", "readwrite", { durability: "strict" });
  const request = work(transaction.objectStore("memos"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** A memo is `{start, session, at, frames}`: its `audio_start`, and its audio as ArrayBuffers. */
export const shelf = {
  put: (memo) => using((memos) => memos.put(memo)),
  remove: (key) => using((memos) => memos.delete(key)).catch(() => {}),
  clear: () => using((memos) => memos.clear()).catch(() => {}),
  all: async () => (await using((memos) => memos.getAll()).catch(() => [])).sort((a, b) => a.at - b.at),
};
