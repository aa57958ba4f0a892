// What this browser remembers: the player's token and the settings.

/** Stands in for localStorage where the browser forbids it. @type {Map<string, string | null>} */
const forThisVisit = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return forThisVisit.get(name) ?? localStorage.getItem(`patternhall.${name}`);
  } catch {
    return null;
  }
}

/** @param {string} name @param {string | null} value */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(`patternhall.${name}`);
    else localStorage.setItem(`patternhall.${name}`, value);
  } catch {
    forThisVisit.set(name, value);
  }
}

export const preferences = {
  theme: recall("theme") ?? "auto",
  sound: recall("sound") !== "false",
  /** Single keys play the game. People who dictate may need them off. */
  shortcuts: recall("shortcuts") !== "false",
};

/**
 * @template {keyof typeof preferences} Name
 * @param {Name} name
 * @param {(typeof preferences)[Name]} value
 */
export function setPreference(name, value) {
  preferences[name] = value;
  remember(name, String(value));
  applyPreferences();
}

/** Passes the settings that only change the look to the style sheets. */
export function applyPreferences() {
  const root = document.documentElement;
  root.dataset.theme = preferences.theme;
  root.classList.toggle("no-shortcuts", !preferences.shortcuts);
}

/**
 * A game's own setting, on or off. Stylesheets see it as `:root[data-NAME="true"]`.
 * @param {string} name
 * @param {boolean} initial
 */
export function gameSetting(name, initial) {
  const { dataset } = document.documentElement;
  dataset[name] = recall(name) ?? String(initial);
  return {
    isOn: () => dataset[name] === "true",
    /** @param {boolean} on */
    set: (on) => remember(name, (dataset[name] = String(on))),
  };
}
