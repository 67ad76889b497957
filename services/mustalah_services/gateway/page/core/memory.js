// What the browser remembers. Where storage is blocked or full, the page works and forgets.

function shelf(storage) {
  return {
    get(name) {
      try {
        return JSON.parse(window[storage].getItem(`mustalah.${name}`));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        if (value == null) window[storage].removeItem(`mustalah.${name}`);
        else window[storage].setItem(`mustalah.${name}`, JSON.stringify(value));
      } catch {
        // Nothing that is kept here is needed.
      }
    },
  };
}

export const onDevice = shelf("localStorage");
export const inTab = shelf("sessionStorage");
