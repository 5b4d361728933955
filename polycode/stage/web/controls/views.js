// Controls that change how the spaces are drawn, and nothing else.

import { onDrag, setOptions } from "../core/dom.js";
import { inputViews } from "../pictures/input.js";

export class Views {
  constructor(stage) {
    this.stage = stage;
    const { ui, plots } = stage;
    const then = (change) => (event) => {
      change(event);
      stage.changed();
    };
    ui.show.onchange = () => stage.setLook({ show: ui.show.value });
    ui.duals.onchange = () => stage.setLook({ duals: ui.duals.checked });
    ui.bend.onchange = () => stage.setLook({ bend: ui.bend.checked });
    ui.zoomIn.onclick = then(() => stage.camera.zoom(1.3));
    ui.zoomOut.onclick = then(() => stage.camera.zoom(1 / 1.3));
    ui.fit.onclick = then(() => stage.camera.fit());
    ui.turn.onclick = then(() => stage.camera.turn(Math.PI / 8));

    let last;
    onDrag(plots.code.canvas, {
      start: (event) => {
        last = event;
        return stage.run.setup.length === 3;
      },
      move: then((event) => {
        stage.camera.turn((last.clientX - event.clientX) / 120, (event.clientY - last.clientY) / 120);
        last = event;
      }),
    });
  }

  adopt(setup) {
    const { ui, look, layout } = this.stage;
    const views = [...(layout.views ?? []), ...inputViews(setup)];
    const show = views.some(([value]) => value === look.show) ? look.show : layout.show;
    setOptions(ui.show, views, show);
    this.stage.plots.code.area.classList.toggle("pc-turnable", setup.length === 3);
    ui.turn.hidden = setup.length !== 3;
    ui.bend.parentElement.hidden = setup.length === 1;
    this.stage.setLook({ show, bend: ui.bend.checked && setup.length > 1 });
  }
}
