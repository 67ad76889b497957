// Line icons, each one path on a 24-unit grid.

import { svg } from "../core/dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  analyse: "M4 5.5h16M4 12h2M10 9.5h10v5H10zM11 18.5h9",
  corpus: "M4 4h4v16H4zM8 7h4v13H8zM14 7.5l3.5-1l3.5 12.5l-3.5 1z",
  live: "M3 12h4l3-7l4 14l3-7h4",
  sources: `M5 11.5a7.5 7.5 0 0 1 7.5 7.5M5 5a14 14 0 0 1 14 14${circle(6, 18, 1)}`,
  add: "M12 5v14M5 12h14",
  alert: "M12 4l9 16H3zM12 10.5v4M12 17.2v.1",
  approve: "M5 12.5l4.5 4.5L19 7.5",
  brief: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
  download: "M12 4v11M7.5 11l4.5 4.5l4.5-4.5M5 20h14",
  earlier: "M4.5 12a7.5 7.5 0 1 0 2.3-5.4L4 9.3M4 5v4.3h4.3M12 8.5V12l2.5 1.8",
  edit: "M4 20l1-4.5L16.5 4L20 7.5L8.5 19zM14 6.5l3.5 3.5",
  hide: `M3 12q9-12 18 0q-9 12-18 0${circle(12, 12, 2.4)}M5 20L19 4`,
  key: `${circle(8, 15, 4)}M11 12l8-8M16 7l3 3`,
  merge: "M6 4c0 7 6 5 6 11M18 4c0 7-6 5-6 11v5M9 17.5l3 3l3-3",
  outside: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  pause: "M9 6v12M15 6v12",
  play: "M8 5.5l11 6.5l-11 6.5z",
  refresh: "M19.5 12a7.5 7.5 0 1 1-2.2-5.3L19.5 9M19.5 4.5V9H15",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  search: `${circle(11, 11, 6)}M15.5 15.5L20 20`,
  theme: `${circle(12, 12, 8)}M12 4v16M12 8.5l3.5-3.5M12 13.5l6.3-6.3M12 18.5l7.8-7.8`,
  upload: "M12 16V5M7.5 9L12 4.5L16.5 9M5 20h14",
  watch: "M6 17v-6a6 6 0 0 1 12 0v6M4 17h16M10 20.5h4",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
