// The two pictures. The only arithmetic here turns recorded coordinates into pixels.
"use strict";

const TABLES = ["W_in", "W_out"];
const LONGEST_LABEL = 14; // characters; the tables show a word in full

function addShape(svg, tag, className, attributes) {
  const shape = document.createElementNS(svg.namespaceURI, tag);
  shape.setAttribute("class", className);
  for (const [name, value] of Object.entries(attributes)) {
    shape.setAttribute(name, value);
  }
  svg.append(shape);
  return shape;
}

function addLine(svg, className, points) {
  addShape(svg, "polyline", className, { points: points.join(" ") });
}

function addText(svg, className, text, attributes) {
  const shape = addShape(svg, "text", className, attributes);
  shape.textContent = text;
  return shape;
}

// The head shrinks with a short arrow, so that a small move does not look like a large one.
function addArrow(svg, colour, from, to) {
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  const size = Math.min(1, Math.hypot(dx, dy) / 12);
  const degrees = (Math.atan2(dy, dx) * 180) / Math.PI;
  addLine(svg, `arrow ${colour}`, [from, to]);
  addShape(svg, "polygon", `head ${colour}`, {
    points: "1,0 -8,4.5 -8,-4.5",
    transform: `translate(${to}) rotate(${degrees}) scale(${size})`,
  });
}

// One scale for both axes, so that angles are true. It fits the paths so far, so it only zooms out.
function mapScale(svg, states) {
  const margin = 22;
  const points = states.flatMap((state) => [...state.W_in, ...state.W_out]);
  const xs = [0, ...points.map((point) => point.at[0])];
  const ys = [0, ...points.map((point) => point.at[1])];
  const left = Math.min(...xs);
  const right = Math.max(...xs);
  const bottom = Math.min(...ys);
  const top = Math.max(...ys);
  const pixels = Math.min(
    (svg.clientWidth - 2 * margin) / (right - left || 1),
    (svg.clientHeight - 2 * margin) / (top - bottom || 1),
  );
  return ([x, y]) => [
    svg.clientWidth / 2 + (x - (left + right) / 2) * pixels,
    svg.clientHeight / 2 - (y - (bottom + top) / 2) * pixels,
  ];
}

function boxAround([x, y], radius) {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
}

function overlap(a, b) {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

// Put a label on the side of its point where it covers least, and add its box to those taken.
function addLabel(svg, className, name, [x, y], taken) {
  const letters = [...name];
  const isLong = letters.length > LONGEST_LABEL;
  const text = isLong ? letters.slice(0, LONGEST_LABEL - 1).join("") + "…" : name;
  const label = addText(svg, className, text, {});
  const width = label.getComputedTextLength();
  const height = 14;
  const frame = { x: 0, y: 0, width: svg.clientWidth, height: svg.clientHeight };

  let best = null;
  for (const top of [y - 7, y - 23, y + 9]) {
    for (const left of [x + 10, x - 10 - width, x - width / 2]) {
      const box = { x: left, y: top, width, height };
      const outside = width * height - overlap(box, frame);
      const covered = taken.reduce((sum, other) => sum + overlap(box, other), 3 * outside);
      if (best === null || covered < best.covered - 1) {
        best = { box, covered };
      }
    }
  }
  label.setAttribute("x", best.box.x);
  label.setAttribute("y", best.box.y + 11);
  taken.push(best.box);
}

function addPoint(svg, table, className, [x, y]) {
  if (table === "W_in") {
    addShape(svg, "circle", `point ${className}`, { cx: x, cy: y, r: 4.5 });
  } else {
    addShape(svg, "rect", `point ${className}`, { x: x - 4, y: y - 4, width: 8, height: 8 });
  }
}

// `view` says which step this is, and what its phase shows: see VIEWS in page.js.
function drawMap(svg, recording, view) {
  svg.replaceChildren();
  const { states, names } = recording;
  const step = recording.steps[view.step];
  const toPixels = mapScale(svg, states.slice(0, view.step + 2));
  const place = (state, table, row) => toPixels(states[state][table][row].at);
  const force = (row) => (step.pulled.includes(row) ? "pull" : "push");
  const origin = toPixels([0, 0]);

  addLine(svg, "axis", [[0, origin[1]], [svg.clientWidth, origin[1]]]);
  addLine(svg, "axis", [[origin[0], 0], [origin[0], svg.clientHeight]]);
  addText(svg, "tick", "0", { x: origin[0] + 3, y: origin[1] + 12 });

  const marks = [];
  for (const table of TABLES) {
    names[table].forEach((name, row) => {
      const past = states.slice(0, view.state + 1).map((_, state) => place(state, table, row));
      addLine(svg, `trail ${table}`, past);
      const isUsed = view.tables.includes(table) && step.used[table].includes(row);
      const isIdle = view.tables.length > 0 && !isUsed;
      const className = isIdle ? `${table} idle` : table;
      marks.push({ table, name, className, at: past.at(-1) });
    });
  }

  // A score depends on the angle between two vectors, so they are drawn from the origin.
  if (view.spokes && view.tables.includes("W_out")) {
    for (const row of step.used.W_out) {
      const colour = view.forces ? force(row) : "W_out";
      addLine(svg, `spoke ${colour}`, [origin, place(view.step, "W_out", row)]);
    }
  }
  const taken = [boxAround(origin, 10)]; // the boxes that labels should keep clear of
  for (const mark of marks) {
    addPoint(svg, mark.table, mark.className, mark.at);
    taken.push(boxAround(mark.at, 6));
  }
  if (view.arrows) {
    for (const table of TABLES) {
      for (const row of step.used[table]) {
        const colour = table === "W_in" ? table : force(row);
        const from = place(view.step, table, row);
        const to = place(view.step + 1, table, row);
        addArrow(svg, colour, from, to);
        const middle = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
        taken.push(boxAround(from, 5), boxAround(middle, 5), boxAround(to, 5));
      }
    }
  }

  for (const mark of marks) {
    addLabel(svg, mark.className, mark.name, mark.at, taken);
  }
  if (view.tables.length > 0) {
    const h = toPixels(step.h);
    addLine(svg, "spoke", [origin, h]);
    addShape(svg, "circle", "hidden-vector", { cx: h[0], cy: h[1], r: 8 });
    addLabel(svg, "", "h", h, taken);
  }
}

function drawCurve(svg, recording, view) {
  svg.replaceChildren();
  const [lowest, highest] = recording.lossRange;
  const left = 52;
  const right = svg.clientWidth - 8;
  const top = 10;
  const bottom = svg.clientHeight - 22;
  const xOf = (state) => left + ((right - left) * state) / recording.steps.length;
  const range = highest.value - lowest.value || 1;
  const yOf = (loss) => bottom - ((bottom - top) * (loss - lowest.value)) / range;

  for (const { value, text } of recording.lossRange) {
    addLine(svg, "axis", [[left, yOf(value)], [right, yOf(value)]]);
    addText(svg, "tick", text, { x: left - 6, y: yOf(value) + 4, "text-anchor": "end" });
  }
  addText(svg, "tick", "start", { x: left, y: bottom + 16 });
  const end = `step ${recording.steps.length}`;
  addText(svg, "tick", end, { x: right, y: bottom + 16, "text-anchor": "end" });

  const soFar = recording.states.slice(0, view.state + 1);
  const points = soFar.map((state, index) => [xOf(index), yOf(state.loss)]);
  addLine(svg, "loss", points);
  const [cx, cy] = points.at(-1);
  addShape(svg, "circle", "point", { cx, cy, r: 3.5 });
}
