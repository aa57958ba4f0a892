// The service worker. It shows notifications and opens their screens, and does nothing else. Its
// scope is this folder, in which there is no page, so it can never serve an old version of one.

/**
 * The little that is used of a service worker's world, whose own types clash with a page's.
 * @typedef {{ url: string, focus(): Promise<unknown>, postMessage(message: unknown): void }} Tab
 * @typedef {{ matchAll(options: object): Promise<Tab[]>, openWindow(url: string): Promise<unknown> }} Tabs
 * @typedef {{ waitUntil(work: Promise<unknown>): void, data: { json(): any }, notification: Notification }} Happening
 */

const worker =
  /** @type {{ registration: ServiceWorkerRegistration, clients: Tabs, skipWaiting(): void, addEventListener(type: string, listener: (event: Happening) => void): void }} */ (
    /** @type {unknown} */ (self)
  );

const HOME = new URL("../../", location.href).href;

/** Shows a screen in a tab that has the site open, or else in a new one. @param {string} screen */
async function openScreen(screen) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(({ url }) => url.split("#")[0] === HOME);
  if (!tab) return worker.clients.openWindow(HOME + screen);
  tab.postMessage({ screen });
  return tab.focus();
}

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  const { title, body, tag, screen } = event.data.json();
  const icon = `${HOME}static/icon-192.png`;
  event.waitUntil(worker.registration.showNotification(title, { body, tag, icon, data: screen }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openScreen(event.notification.data));
});
