// Shows push messages, and opens their page. It answers no request and keeps nothing, so no page is ever stale.

addEventListener("install", () => self.skipWaiting());
addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

addEventListener("push", (event) => {
  const { title, body, path } = event.data.json();
  // A newer notice about the same fight takes the older one's place.
  const options = { body, tag: path, renotify: true, icon: "/static/app/icon-192.png", data: { path } };
  event.waitUntil(self.registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(goTo(new URL(event.notification.data.path, location.origin).href));
});

/** A tab that shows something else may hold a half-filled form, so it is left alone. */
async function goTo(address) {
  const there = (await self.clients.matchAll({ type: "window" })).find(({ url }) => url === address);
  return there ? there.focus() : self.clients.openWindow(address);
}
