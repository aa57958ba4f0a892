// This browser's subscription to notifications: switching it on and off, and keeping it alive.

import { redraw } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { recall, remember } from "../ui/preferences.js";
import { connection, request } from "../wire/connection.js";
import { Refusal } from "../wire/refusal.js";
import { site, siteUrl } from "../wire/site.js";

/** Not under a version, so that the browser finds each new release's worker at the same place. */
const WORKER = siteUrl("static/push/worker.js");

/** The token with which the server last got the subscription. It ends with that token. */
let subscribedAs = "";

/** An iPhone or iPad has notifications only for a site that was added to its home screen. */
export const needsHomeScreen = () =>
  isSecureContext && "standalone" in navigator && !("PushManager" in window);

/** Why notifications cannot be had here, or "". */
export function obstacle() {
  if (!site.push) return "This site sends no notifications.";
  if (!isSecureContext) return "Notifications need HTTPS, and this site is on plain HTTP.";
  if (needsHomeScreen())
    return "For notifications, tap Share and then Add to Home Screen, and open the site from there.";
  if (!("PushManager" in window && "Notification" in window && navigator.serviceWorker))
    return "This browser has no notifications, at least in this window.";
  if (Notification.permission === "denied")
    return "This browser blocks notifications from this site. You can allow them in its settings.";
  return "";
}

export const isOn = () =>
  recall("push") === connection.player?.id && !obstacle() && Notification.permission === "granted";

const registered = () => navigator.serviceWorker?.getRegistration(WORKER);

/** @returns {Promise<ServiceWorkerRegistration>} */
async function activeRegistration() {
  const registration = await navigator.serviceWorker.register(WORKER);
  const coming = registration.installing ?? registration.waiting;
  while (!registration.active && coming && coming.state !== "redundant")
    await new Promise((next) => coming.addEventListener("statechange", next, { once: true }));
  return registration;
}

async function subscribe() {
  subscribedAs = connection.token;
  const { key } = await request("push_key", {});
  const { pushManager } = await activeRegistration();
  const options = { userVisibleOnly: true, applicationServerKey: key };
  const subscription = await pushManager.subscribe(options).catch(async (error) => {
    // One for another key, from before the host began anew, is in the way.
    if (!(await (await pushManager.getSubscription())?.unsubscribe())) throw error;
    return pushManager.subscribe(options);
  });
  const { endpoint = "", keys: { p256dh, auth } = {} } = subscription.toJSON();
  await request("subscribe_push", { endpoint, p256dh, auth, site: location.origin });
}

/** Call it within a tap, or the browser does not ask for the permission. */
export async function switchOn() {
  try {
    if ((await Notification.requestPermission()) !== "granted")
      return notify("The browser did not allow notifications.", true);
    await subscribe();
    remember("push", connection.player?.id ?? null);
    notify("Notifications are on for this device.");
  } catch (error) {
    if (error instanceof DOMException)
      notify("The browser could not reach its push service.", true);
    else report(error);
  }
}

export async function switchOff() {
  remember("push", null);
  redraw();
  const registration = await registered();
  const subscription = await registration?.pushManager.getSubscription();
  await registration?.unregister(); // That ends the subscription in the browser.
  if (subscription)
    await request("unsubscribe_push", { endpoint: subscription.endpoint }).catch(report);
}

/**
 * Subscribes again with each new token, and on each visit, since a browser may change its endpoint.
 * A device that has become another player is switched off.
 */
export function keepSubscribed() {
  if (connection.state !== "online" || subscribedAs === connection.token || !recall("push")) return;
  subscribedAs = connection.token;
  if (!isOn()) return void switchOff();
  subscribe().catch((error) => {
    // The next visit tries again.
    if (!(error instanceof Refusal || error instanceof DOMException || error instanceof TypeError))
      throw error;
  });
}

/** The page now shows all that they said. */
export async function clearNotifications() {
  if (document.hidden) return;
  for (const shown of (await (await registered())?.getNotifications()) ?? []) shown.close();
}
