// The stylesheets that games and features bring. They follow index.html's in the cascade.

/** @type {Promise<unknown>[]} */
const loading = [];

/** @param {string} url from `import.meta.resolve("./NAME.css")` */
export function addStylesheet(url) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: url });
  loading.push(new Promise((resolve) => (link.onload = link.onerror = resolve)));
  document.head.append(link);
}

/**
 * Resolves when every added stylesheet has loaded. The first drawing waits for this, so that no
 * page shows unstyled.
 */
export const stylesheetsLoaded = () => Promise.all(loading);
