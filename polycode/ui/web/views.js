// Controls that change how the spaces are drawn, and nothing else.

import { onDrag, setOptions } from "./dom.js";
import { inputViews } from "./input-picture.js";

export class Views {
  constructor(stage) {
    this.stage = stage;
    const { ui, look, plots } = stage;
    const then = (change) => (event) => {
      change(event);
      stage.changed();
    };
    ui.show.onchange = then(() => (look.show = ui.show.value));
    ui.duals.onchange = then(() => (look.duals = ui.duals.checked));
    ui.bend.onchange = then(() => (look.bend = ui.bend.checked));
    ui.zoomIn.onclick = then(() => stage.camera.zoom(1.3));
    ui.zoomOut.onclick = then(() => stage.camera.zoom(1 / 1.3));
    ui.fit.onclick = then(() => stage.camera.fit(stage.frame));
    ui.turn.onclick = then(() => (stage.camera.yaw += Math.PI / 8));

    let last;
    onDrag(plots.code.canvas, {
      start: (event) => {
        last = event;
        return stage.run.setup.length === 3;
      },
      move: then((event) => {
        const { camera } = stage;
        camera.yaw -= (event.clientX - last.clientX) / 120;
        camera.pitch = Math.min(
          Math.max(camera.pitch + (event.clientY - last.clientY) / 120, -Math.PI / 2),
          Math.PI / 2,
        );
        last = event;
      }),
    });
  }

  adopt(setup) {
    const { ui, look, layout } = this.stage;
    const views = [...(layout.views ?? []), ...inputViews(setup)];
    if (!views.some(([value]) => value === look.show)) look.show = layout.show;
    setOptions(ui.show, views, look.show);
    ui.turn.hidden = setup.length !== 3;
    ui.bend.parentElement.hidden = setup.length === 1;
    look.bend = ui.bend.checked && setup.length > 1;
  }
}
