"""A live figure in Jupyter: the page's own script, with pictures from matplotlib."""

from pathlib import Path
from typing import Any

import anywidget
from matplotlib.axes import Axes

from lecture_code.notebook._frames import picture
from lecture_code.notebook._live import Session

_GLUE = """
function paint(box, { webp, area }) {
  const image = box.firstChild ?? box.appendChild(element("img", { alt: "" }));
  image.src = `data:image/webp;base64,${webp}`;
  return area;
}
function render({ model, el }) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, reply }) => {
    waiting.get(id)?.(reply);
    waiting.delete(id);
  });
  const send = (events, id = Math.random()) =>
    new Promise((resolve) => (waiting.set(id, resolve), model.send({ id, events })));
  const start = () => (el.replaceChildren(), takeOver(el, send, paint));
  el.append(Object.assign(button("Try it live", start), { className: "lc-start" }));
}
export default { render };
"""


def _picture(ax: Axes, alt: str) -> dict[str, Any]:
    drawn, box = picture(ax, alt, strict=False), ax.get_position()
    area = [box.x0, 1 - box.y1, box.width, box.height]
    return {**drawn, "inches": [drawn["width"], drawn["height"]], "area": area}


class LiveWidget(anywidget.AnyWidget):
    """It computes nothing until it is started, when the later cells have run."""

    _esm = Path(__file__).with_name("live.js").read_text("utf-8") + _GLUE
    _css = Path(__file__).with_name("live.css").read_text("utf-8")

    def __init__(self, kind: type[Any]) -> None:
        super().__init__()
        self.session = Session(kind, _picture)
        self.on_msg(self._answer)

    def _answer(self, _widget: object, asked: dict[str, Any], _buffers: object) -> None:
        self.send({"id": asked["id"], "reply": self.session.handle(asked["events"])})
