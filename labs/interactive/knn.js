// Draws what knn.py computes. No distance and no vote is worked out here.
import { act, latest, recall, remember, values } from "/static/lab.js";
import { Unanswered, pause } from "/static/site.js";

const $ = (id) => document.getElementById(id);
const canvas = $("plot");
const pen = canvas.getContext("2d");
const controls = $("controls");
const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);
const CLASSES = [colour("--class-0"), colour("--class-1")];
const TINTS = [[219, 231, 248], [252, 232, 207]];
const MARGIN = { left: 58, right: 14, top: 12, bottom: 44 };

const QUEUE_SECONDS = 60;

let probe = recall("probe") ?? [46, 66000];
let scene, vote, own, ownFor, backdrop, box;

const model = () => {
  const { k, p, scaled } = values(controls);
  return { k, p: Number(p), scaled };
};
const query = () => ({ ...model(), age: probe[0], income: probe[1] });
const span = (axis) => scene.high[axis] - scene.low[axis];
const toScreen = ([x, y]) => [
  MARGIN.left + ((x - scene.low[0]) / span(0)) * box.width,
  MARGIN.top + (1 - (y - scene.low[1]) / span(1)) * box.height,
];

// The grid of labels as a picture, with its staircase edges rounded off.
function paintRegions() {
  const { columns } = scene;
  const { regions } = own ?? scene;
  const rows = regions.length / columns;
  const cells = new OffscreenCanvas(columns, rows).getContext("2d");
  regions.forEach((label, i) => {
    cells.fillStyle = label ? "#fff" : "#000";
    cells.fillRect(i % columns, rows - 1 - Math.floor(i / columns), 1, 1);
  });
  backdrop = new OffscreenCanvas(columns * 12, rows * 12);
  const large = backdrop.getContext("2d");
  large.imageSmoothingQuality = "high";
  large.drawImage(cells.canvas, 0, 0, backdrop.width, backdrop.height);
  const image = large.getImageData(0, 0, backdrop.width, backdrop.height);
  for (let i = 0; i < image.data.length; i += 4) image.data.set(TINTS[image.data[i] >> 7], i);
  large.putImageData(image, 0, 0);
  large.strokeStyle = colour("--wrong");
  large.fillStyle = `${large.strokeStyle}30`;
  large.lineWidth = 2;
  for (const i of own?.wrong ?? []) {
    const [x, y] = [(i % columns) * 12, (rows - Math.floor(i / columns)) * 12];
    large.fillRect(x, y - 12, 12, 12);
    large.moveTo(x, y);
    large.lineTo(x + 12, y - 12);
  }
  large.stroke();
}

function drawAxes() {
  pen.fillStyle = colour("--muted");
  pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  for (let tick = 0; tick <= 5; tick++) {
    const value = scene.low.map((low, axis) => low + (span(axis) * tick) / 5);
    const [x, y] = toScreen(value);
    pen.textAlign = "center";
    pen.fillText(value[0], x, MARGIN.top + box.height + 14);
    pen.textAlign = "right";
    pen.fillText(`${value[1] / 1000}k`, MARGIN.left - 8, y);
  }
  pen.textAlign = "center";
  pen.fillText(canvas.dataset.x, MARGIN.left + box.width / 2, MARGIN.top + box.height + 34);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(canvas.dataset.y, -MARGIN.top - box.height / 2, 10);
  pen.restore();
}

function drawNeighbourhood() {
  const [x, y] = toScreen(vote.point);
  const [dx, dy] = [(vote.reach[0] / span(0)) * box.width, (vote.reach[1] / span(1)) * box.height];
  pen.save();
  pen.beginPath();
  pen.rect(MARGIN.left, MARGIN.top, box.width, box.height);
  pen.clip();
  pen.beginPath();
  if (vote.p === 2) pen.ellipse(x, y, dx, dy, 0, 0, 2 * Math.PI);
  else [[-dx, 0], [0, dy], [dx, 0], [0, -dy], [-dx, 0]].forEach(([a, b]) => pen.lineTo(x + a, y + b));
  Object.assign(pen, { fillStyle: "#ffffff70", strokeStyle: colour("--muted"), lineWidth: 1 });
  pen.setLineDash([5, 4]);
  pen.fill();
  pen.stroke();
  pen.restore();
  pen.lineWidth = 1.75;
  for (const i of vote.neighbours) {
    pen.strokeStyle = CLASSES[scene.labels[i]];
    pen.beginPath();
    pen.moveTo(...toScreen(probe));
    pen.lineTo(...toScreen(scene.points[i]));
    pen.stroke();
  }
}

function drawMarker(point, { radius, square, ...style }) {
  const [x, y] = toScreen(point);
  Object.assign(pen, style);
  pen.beginPath();
  pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, square ? 1.5 : radius);
  pen.fill();
  pen.stroke();
}

function draw() {
  if (!scene) return;
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  box = { width: width - MARGIN.left - MARGIN.right, height: height - MARGIN.top - MARGIN.bottom };
  pen.drawImage(backdrop, MARGIN.left, MARGIN.top, box.width, box.height);
  drawAxes();
  if (vote) drawNeighbourhood();
  scene.points.forEach((point, i) => {
    const [label, near] = [scene.labels[i], vote?.neighbours.includes(i)];
    const look = { fillStyle: CLASSES[label], strokeStyle: "#fff", lineWidth: 1.5 };
    drawMarker(point, { radius: near ? 7.5 : 5.5, square: label === 1, ...look });
  });
  drawMarker(probe, { radius: 8, fillStyle: "#fff", strokeStyle: colour("--ink"), lineWidth: 4 });
}

function showWinner(label) {
  $("winner").textContent = $(`votes-${label}`)?.dataset.name ?? "…";
  $("winner").style.color = CLASSES[label] ?? "";
}

const updateVote = latest(async () => {
  vote = await act("vote", query());
  vote.votes.forEach((count, label) => ($(`votes-${label}`).textContent = count));
  const ballots = vote.votes.flatMap((count, label) => Array(count).fill(`class-${label}`));
  $("ballots").replaceChildren(
    ...ballots.map((className) => Object.assign(document.createElement("i"), { className })),
  );
  if (!controls.elements.own.checked) showWinner(vote.winner);
  $("tie").hidden = vote.votes[0] !== vote.votes[1];
  const shown = (value, digits) => value.toLocaleString("en", { maximumFractionDigits: digits });
  $("position").textContent = `${shown(vote.point[0], 1)} · ${shown(vote.point[1], 0)}`;
  $("reach").textContent = shown(vote.distance, 2);
  draw();
});

function showScene() {
  if (!scene) return;
  const accuracy = (controls.elements.own.checked ? own : scene)?.accuracy;
  $("accuracy").textContent = accuracy === undefined ? "…" : `${(100 * accuracy).toFixed(1)}%`;
  const [right, all] = [Math.round(accuracy * scene.labels.length), scene.labels.length];
  $("right").textContent = accuracy === undefined ? "" : `${right}/${all} ${(1000 * right) % all ? "≈" : "="}`;
  $("wrong-key").hidden = !own?.wrong.length;
  paintRegions();
  draw();
}

const updateScene = latest(async () => {
  scene = await act("scene", model());
  showScene();
});

const tell = (textContent, tone) => Object.assign($("own-status"), { textContent, className: `notice ${tone}` });

// The learner's code is slower and may run only so often, so it waits until the controls rest.
const runOwn = latest(async () => {
  const state = () => JSON.stringify([query(), controls.elements.own.checked]);
  const asked = state();
  await pause(0.4);
  if (asked !== state() || !controls.elements.own.checked) return;
  const { running, differs, agrees } = $("own-status").dataset;
  const settings = JSON.stringify(model());
  try {
    if (ownFor !== settings) {
      tell(running, "");
      const answer = await act("compare", model(), QUEUE_SECONDS);
      if (settings !== JSON.stringify(model()) || !controls.elements.own.checked) return;
      [own, ownFor] = [answer, settings];
      showScene();
    }
    const { winner } = await act("own_vote", query(), QUEUE_SECONDS);
    if (asked !== state()) return;
    showWinner(winner);
    if (own?.wrong.length) tell(differs.replace("#", own.wrong.length), "warn");
    else if (own) tell(agrees, "good");
  } catch (error) {
    if (error instanceof Unanswered) throw error;
    tell(error.message, "bad");
  }
});

function updateOwn() {
  const { checked } = controls.elements.own;
  $("own-status").hidden = $("own-note").hidden = !checked;
  canvas.closest(".knn").classList.toggle("own", checked);
  if (!checked) return;
  showWinner(null);
  runOwn();
}

function moveTo(point) {
  const [age, income] = point.map((value, axis) => Math.min(Math.max(value, scene.low[axis]), scene.high[axis]));
  probe = [Math.round(10 * age) / 10, Math.round(income)]; // exactly what the page shows
  remember("probe", probe);
  draw();
  updateVote();
  updateOwn();
}

function drag(event) {
  if (!scene || !canvas.hasPointerCapture(event.pointerId)) return;
  const shares = [(event.offsetX - MARGIN.left) / box.width, 1 - (event.offsetY - MARGIN.top) / box.height];
  moveTo(shares.map((share, axis) => scene.low[axis] + share * span(axis)));
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  drag(event);
});
canvas.addEventListener("pointermove", drag);
canvas.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
  if (!step || !scene) return;
  event.preventDefault();
  moveTo(probe.map((value, axis) => value + (step[axis] * span(axis)) / (event.shiftKey ? 10 : 50)));
});
new ResizeObserver(draw).observe(canvas);

function update() {
  ownFor = own = null;
  updateVote();
  updateScene();
  updateOwn();
}
controls.addEventListener("input", update);
update();
