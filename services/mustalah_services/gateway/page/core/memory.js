// What the browser remembers. Where storage is blocked or full, the page works and forgets.

function shelf(storage) {
  const tryTo = (use) => {
    try {
      return use(window[storage]);
    } catch {
      return null;
    }
  };
  return {
    get: (name) => tryTo((kept) => JSON.parse(kept.getItem(`mustalah.${name}`))),
    /** Returns whether the value was kept. The one before it is gone either way. */
    set: (name, value) =>
      tryTo((kept) => {
        kept.removeItem(`mustalah.${name}`);
        if (value != null) kept.setItem(`mustalah.${name}`, JSON.stringify(value));
        return true;
      }),
    clear: () =>
      tryTo((kept) => Object.keys(kept).forEach((name) => name.startsWith("mustalah.") && kept.removeItem(name))),
  };
}

export const onDevice = shelf("localStorage");
export const inTab = shelf("sessionStorage");
