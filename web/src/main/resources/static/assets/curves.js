// Draws one chart for each training curve, and follows the run as the page's live regions change.

const HEIGHT = 170;
const host = document.getElementById("curves");
const headline = document.getElementById("validation");
const charts = new Map();
const round = (value) => {
  const rounded = Number(value.toPrecision(4));
  return rounded !== 0 && Math.abs(rounded) < 0.001 ? rounded.toExponential() : rounded.toString();
};
const rank = (name) => ({ loss: -1, learningRate: 1 })[name] ?? 0; // The loss, its terms, then the rate.

function createChart(name) {
  const figure = document.getElementById("chart").content.firstElementChild.cloneNode(true);
  const [title, readout] = figure.querySelector("figcaption").children;
  title.textContent = name;
  host.querySelector(".charts").append(figure);

  const colour = (element, property) => () => getComputedStyle(element)[property];
  const axis = {
    stroke: colour(readout, "color"),
    grid: { stroke: colour(figure, "borderTopColor"), width: 1 },
    ticks: { show: false },
    font: `12px ${getComputedStyle(figure).fontFamily}`,
  };
  const read = ({ cursor, data: [steps, values] }) => {
    const at = cursor.idx ?? steps.length - 1;
    readout.textContent = at < 0 ? "" : `${round(values[at])} at step ${steps[at].toLocaleString("en")}`;
  };
  const wholeSteps = Array.from({ length: 9 }, (_, power) => [1, 2, 5].map((n) => n * 10 ** power)).flat();
  const options = {
    width: figure.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    cursor: { y: false, sync: { key: "step" } },
    scales: { x: { time: false } },
    axes: [
      { ...axis, size: 26, incrs: wholeSteps, grid: { show: false } },
      { ...axis, size: 54, values: (_, ticks) => ticks.map(round) },
    ],
    series: [{}, { stroke: colour(figure, "color"), width: 1.5 }],
    hooks: { setCursor: [read], setData: [read] },
  };
  const chart = new uPlot(options, [[], []], figure);
  new ResizeObserver(() => chart.setSize({ width: figure.clientWidth, height: HEIGHT })).observe(figure);
  return chart;
}

// New points leave a chart that has been zoomed in as it is.
function plot(name, points, valueOf) {
  const known = points.filter((point) => valueOf(point) != null);
  if (known.length === 0) return;
  if (!charts.has(name)) charts.set(name, createChart(name));
  const chart = charts.get(name);
  const { data: [steps], scales: { x } } = chart;
  const zoomed = steps.length > 1 && (x.min > steps[0] || x.max < steps.at(-1));
  chart.setData([known.map(({ step }) => step), known.map(valueOf)], !zoomed);
  if (zoomed) chart.redraw();
}

let drawnState;
let loading = false;

async function update() {
  const state = document.getElementById("progress").dataset.state;
  if (loading || state === drawnState) return;
  loading = true;
  try {
    const response = await fetch(host.dataset.url, { redirect: "error" });
    if (!response.ok) return;
    const { items } = await response.json();
    host.hidden = items.length === 0;
    for (const name of Object.keys(items[0]?.values ?? {}).sort((a, b) => rank(a) - rank(b))) {
      plot(name, items, ({ values }) => values[name]);
    }
    plot(headline.textContent, items, ({ validation }) => validation[headline.value]);
    drawnState = state;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error; // A TypeError is a lost connection: the next tick tries again.
  } finally {
    loading = false;
  }
}

update();
setInterval(update, 1000);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => charts.forEach((chart) => chart.redraw()));
