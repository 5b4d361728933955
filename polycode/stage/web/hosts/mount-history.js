// @ts-check
// Tells the server of Back and Forward. It cannot tell them from a request that was sent just
// before it changed the address itself.

/** @type {{ id: number, query: string } | null} */
let untold = null;
let tell = () => {};

addEventListener("popstate", () => {
  untold = { id: Math.random(), query: location.search };
  tell();
});

/**
 * @param {HTMLElement} _
 * @param {(visit: object) => void} send
 */
export function mount(_, send) {
  const path = location.pathname;
  // A visit to another page waits for that page, which may have been asked for by an earlier address.
  tell = () => {
    if (!untold || location.pathname !== path) return;
    if (untold.query === location.search) send(untold);
    untold = null;
  };
  tell();
}
