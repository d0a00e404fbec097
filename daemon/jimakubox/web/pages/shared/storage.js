// What a page remembers. A browser may refuse storage altogether; the page then just forgets.

function store(name) {
  return {
    get(key, fallback) {
      try {
        return JSON.parse(window[name].getItem(`jimakubox.${key}`)) ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(key, value) {
      try {
        window[name].setItem(`jimakubox.${key}`, JSON.stringify(value));
      } catch {
        // Nothing depends on it until the page is reloaded.
      }
    },
  };
}

export const onDevice = store("localStorage");
export const inTab = store("sessionStorage");
