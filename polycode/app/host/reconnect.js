// @ts-check
// Has the page run once Streamlit's connection is back. Requests made meanwhile were dropped, and
// a server that has forgotten this tab must give its views new channels.

/** @param {{ setTriggerValue: (name: string, value: unknown) => void }} component */
export default function ({ setTriggerValue }) {
  const app = /** @type {HTMLElement} */ (document.querySelector("[data-testid=stApp]"));
  const observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState !== "CONNECTED") return;
    document.documentElement.removeAttribute("data-pc-stale");
    setTriggerValue("back", true);
  });
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => observer.disconnect();
}
