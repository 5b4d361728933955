// @ts-check
// Menus close when something else is pressed, and open where there is room for them.

/** @import { StageActions, StageView } from "../core/part.js" */

export class Menus {
  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    const menus = [...stage.root.querySelectorAll("details")];
    stage.listen("click", ({ target }) => {
      const pressed = /** @type {Element} */ (target);
      for (const menu of menus) menu.open &&= menu.contains(pressed) && !pressed.closest("[data-closes]");
    });
    stage.listen("keydown", (event) => {
      const open = menus.find((menu) => menu.open);
      if (!open || /** @type {KeyboardEvent} */ (event).key !== "Escape") return;
      open.open = false;
      open.querySelector("summary")?.focus();
    });
  }
}
