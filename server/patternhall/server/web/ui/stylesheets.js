// The stylesheets that games and features bring. They follow index.html's in the cascade.

/** @type {Promise<boolean>[]} */
const loading = [];

/** @param {string} url from `import.meta.resolve("./NAME.css")` */
export function addStylesheet(url) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: url });
  loading.push(
    new Promise((resolve) => {
      link.onload = () => resolve(true);
      link.onerror = () => resolve(false);
    }),
  );
  document.head.append(link);
}

/**
 * Waits for every added stylesheet, and says whether all have loaded. The first drawing waits for
 * this, so that no page shows unstyled.
 */
export const stylesheetsLoaded = async () => (await Promise.all(loading)).every(Boolean);
