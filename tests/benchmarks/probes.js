// Measurements taken inside the page.

// The first task after the next frame, ahead of anything that the page has put off until then.
const painted = () =>
  new Promise((done) =>
    requestAnimationFrame(() => scheduler.postTask(done, { priority: "user-blocking" })),
  );
const rest = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Resolves on the first painted frame that shows the next picture. */
async function nextPicture(run) {
  const sources = (selector) =>
    [...run.querySelectorAll(selector)].map((image) => [image, image.href.baseVal]);
  const loaded = new Map(sources("image"));
  await new Promise((done) => run.addEventListener("pictured", done, { once: true }));
  const loading = sources(".plot[id] image").filter(
    ([image, source]) => loaded.get(image) !== source,
  );
  await Promise.all(loading.map(([image]) => image.decode()));
  await painted();
}

async function framesPerSecond(milliseconds, each = () => {}) {
  const start = await new Promise(requestAnimationFrame);
  let [now, frames] = [start, 0];
  while (now - start < milliseconds) {
    each(now - start);
    now = await new Promise(requestAnimationFrame);
    frames++;
  }
  return (1000 * frames) / (now - start);
}

window.probes = {
  /** Milliseconds from a press to the picture, and the frame rate of any glide that follows. */
  async press(selector) {
    await rest(250 + Math.random() * 17);
    const start = performance.now();
    const drawn = nextPicture(document.querySelector("#run-0"));
    document.querySelector(selector).click();
    await drawn;
    const time = performance.now() - start;
    const isGliding = document.querySelector("#plot .tracecenters .point")?.getAnimations().length;
    return { time, rate: isGliding ? await framesPerSecond(450) : null };
  },

  async newPlot(points) {
    const plot = document.body.appendChild(document.createElement("div"));
    const [x, y] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const marker = { color: points.map((_, row) => ["#0072b2", "#d55e00", "#009468"][row % 3]) };
    await rest(100 + Math.random() * 17);
    const start = performance.now();
    await Plotly.newPlot(plot, [{ x, y, mode: "markers", marker }], { width: 670, height: 560 });
    await painted();
    const time = performance.now() - start;
    Plotly.purge(plot);
    plot.remove();
    return time;
  },

  /** With the mouse already down on a point: move it, and time the results. */
  async drag([x, y]) {
    const overlay = document.querySelector("#plot .overlay");
    const move = (by) => {
      const place = { clientX: x + 60 * Math.sin(by), clientY: y + 60 * Math.cos(by) };
      overlay.dispatchEvent(new PointerEvent("pointermove", { ...place, isPrimary: true }));
    };
    const times = [];
    for (let turn = 0; turn < 15; turn++) {
      await rest(120);
      const start = performance.now();
      const drawn = ["#run-0", "#run-1"].map((id) => nextPicture(document.querySelector(id)));
      move(turn);
      await Promise.all(drawn);
      times.push(performance.now() - start);
    }
    return { times, rate: await framesPerSecond(1500, (elapsed) => move(elapsed / 200)) };
  },
};
