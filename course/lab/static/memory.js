// What a tab keeps when it is reloaded. A browser may refuse all storage, and the lab still works.

export function recall(key) {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

export function remember(key, text) {
  try {
    sessionStorage.setItem(key, text);
  } catch {
    // The choice then lasts until the page is reloaded.
  }
}
