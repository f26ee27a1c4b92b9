// Shows one phase of one recorded step. Words reach the page only through textContent.
const byId = (id) => document.getElementById(id);
const recording = JSON.parse(byId("recording").textContent);

// What the map shows in each phase. `tables` are those whose used rows stand out.
const VIEWS = [
  { tables: [] },
  { tables: ["W_in"] },
  { tables: TABLES, spokes: true },
  { tables: TABLES, spokes: true, forces: true, hasNarrowTables: true },
  { tables: TABLES, arrows: true },
  { tables: TABLES, arrows: true, moved: true },
];
const PHASES = VIEWS.length;
const LAST = recording.steps.length * PHASES - 1;
const PLAY_INTERVAL = 400; // milliseconds for a step

let position = 0; // counts phases from the start of the run
let timer = null;

function add(parent, tag, text = "", className = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  element.className = className;
  parent.append(element);
  return element;
}

function addPhrase(parent, phrase) {
  for (const piece of phrase) {
    add(parent, "bdi", piece);
  }
}

function addRow(body, row) {
  const line = add(body, "tr");
  line.classList.toggle("wanted", Boolean(row.wanted));
  line.classList.toggle("used", Boolean(row.used));
  const name = add(line, "td");
  addPhrase(name, row.name);
  if (row.tag) {
    add(name, "small", ` ${row.tag}`);
  }
  const cells = row.cells.map((cell) => add(line, "td", cell));
  if (typeof row.bar === "number") {
    cells.at(-1).className = "bar";
    cells.at(-1).style.setProperty("--p", `${100 * row.bar}%`);
  }
}

function showTables(parent, tables, className = "") {
  parent.replaceChildren();
  for (const { title, columns, rows, notes = [] } of tables) {
    const box = add(parent, "div", "", className);
    const table = add(box, "table");
    addPhrase(add(table, "caption"), title);
    const heading = add(add(table, "thead"), "tr");
    columns.forEach((column) => add(heading, "th", column));
    const body = add(table, "tbody");
    rows.forEach((row) => addRow(body, row));
    if (notes.length > 0) {
      const line = add(box, "div", "", "notes");
      notes.forEach((note) => add(line, "span", note));
    }
  }
}

function showSentence(step) {
  const sentence = byId("sentence");
  sentence.replaceChildren();
  const words = recording.sentence.map((word) => add(sentence, "span", word));
  const { centreIsGiven } = recording;
  words[step.centre].classList.add("centre", centreIsGiven ? "given" : "guessed");
  for (const place of step.context) {
    words[place].classList.add(centreIsGiven ? "guessed" : "given");
  }
}

function showWeights(step, view) {
  const tables = TABLES.map((table) => ({
    title: [`All of ${table}`],
    columns: ["row", "id", table === "W_in" ? "input vector" : "output vector"],
    rows: recording.states[view.state][table].map(({ text }, row) => ({
      name: [recording.names[table][row]],
      cells: [row, text],
      used: view.tables.includes(table) && step.used[table].includes(row),
    })),
  }));
  showTables(byId("weights"), tables);
}

function show() {
  const stepIndex = Math.floor(position / PHASES);
  const phase = position % PHASES;
  const step = recording.steps[stepIndex];
  const state = VIEWS[phase].moved ? stepIndex + 1 : stepIndex;
  const view = { ...VIEWS[phase], step: stepIndex, state };

  byId("count").textContent = `Step ${stepIndex + 1} of ${recording.steps.length}`;
  byId("slider").value = stepIndex;
  [...byId("phases").children].forEach((button, index) => {
    button.setAttribute("aria-current", index === phase);
  });

  const { says, formulas } = recording.phases[phase];
  if (byId("says").textContent !== says) {
    byId("says").textContent = says; // a screen reader reads it out each time that it is set
  }
  byId("formulas").replaceChildren();
  formulas.forEach((formula) => add(byId("formulas"), "span", formula));

  showSentence(step);
  showTables(byId("tables"), step.tables[phase], view.hasNarrowTables ? "" : "wide");
  showWeights(step, view);
  byId("loss").textContent = recording.states[state].lossText;
  drawMap(byId("map"), recording, view);
  drawCurve(byId("curve"), recording, view);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function goTo(wanted) {
  pause();
  if (wanted >= 0 && wanted <= LAST) {
    position = wanted;
  }
  show();
}

// Playing shows only the last phase of each step, where the vectors move.
function playOneStep() {
  position += 1;
  position += PHASES - 1 - (position % PHASES);
  show();
  if (position === LAST) {
    pause();
  }
}

function playOrPause() {
  if (timer !== null) {
    pause();
    return;
  }
  if (position === LAST) {
    position = 0;
  }
  byId("play").textContent = "Pause";
  timer = setInterval(playOneStep, PLAY_INTERVAL);
  playOneStep();
}

const KEYS = {
  Home: () => goTo(0),
  ArrowLeft: () => goTo(position - 1),
  ArrowRight: () => goTo(position + 1),
  ArrowUp: () => goTo(position - PHASES),
  ArrowDown: () => goTo(position + PHASES),
  End: () => goTo(LAST),
  " ": playOrPause,
};

document.addEventListener("keydown", (event) => {
  const isBrowserShortcut = event.altKey || event.ctrlKey || event.metaKey;
  if (event.key in KEYS && !isBrowserShortcut) {
    event.preventDefault();
    KEYS[event.key]();
  }
});
// Some browsers would also press the focused button as the space bar comes up.
document.addEventListener("keyup", (event) => {
  if (event.key === " ") {
    event.preventDefault();
  }
});

byId("first").onclick = KEYS.Home;
byId("back").onclick = KEYS.ArrowLeft;
byId("next").onclick = KEYS.ArrowRight;
byId("last").onclick = KEYS.End;
byId("play").onclick = playOrPause;
byId("slider").max = recording.steps.length - 1;
byId("slider").oninput = () => goTo(byId("slider").valueAsNumber * PHASES + (position % PHASES));
recording.phases.forEach(({ name }, phase) => {
  add(byId("phases"), "button", name).onclick = () => goTo(position - (position % PHASES) + phase);
});
byId("about").textContent = recording.about;
window.addEventListener("resize", show);
show();
