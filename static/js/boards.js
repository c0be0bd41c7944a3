// The map answers the hand at once. Everything that is scored comes from the server.

const showTraffic = (road, cost) => (byId(`road-${road}`).dataset.traffic = Math.round(cost * 10));

on("input", "input[data-road]", (slider) => {
  const cost = slider.valueAsNumber;
  slider.nextElementSibling.textContent = cost % 1 ? cost.toFixed(2) : cost;
  showTraffic(slider.dataset.road, cost);
});
on("change", "[type=checkbox][name=jam]", (box) => showTraffic(box.value, box.checked));

// Tapping a road jams or clears it for an adversary, and drives down it for a learner.
on("click", "#play .road", ({ dataset: { road } }) => press(byId(`cost-${road}`) ?? byId(`jam-${road}`) ?? byId(`move-${road}`)));

// A wall's slider counts the switches that are on. It turns them on from the first, and off from the last.
on("input", "form:has(#switches-on)", (form, { target }) => {
  const slider = byId("switches-on");
  const [lit, off] = [":checked", ":not(:checked)"].map((is) => findAll(`[name=up]${is}`, form));
  if (target !== slider) return (slider.value = lit.length);
  const more = slider.value - lit.length;
  for (const box of more < 0 ? lit.slice(more) : off.slice(0, more)) box.checked = more > 0;
});

// A cut follows its two sliders, and a drag across the points sets them. A tap only shifts it.
{
  const SHORTEST = 6; // drag, in the picture's units
  const sliders = () => ["angle", "offset"].map(byId);
  let from = null;

  function placeOf({ clientX, clientY }) {
    const toPicture = byId("field").getScreenCTM().inverse();
    return new DOMPoint(clientX, clientY).matrixTransform(toPicture);
  }

  function drawCut() {
    const [angle, offset] = sliders();
    const place = `rotate(${angle.value}) translate(${offset.value} 0)`;
    byId("cut").setAttribute("transform", place);
    byId("previewed").classList.add("outdated");
  }

  function follow(event) {
    const [angle, offset] = sliders();
    const { x, y } = placeOf(event);
    if (Math.hypot(x - from.x, y - from.y) > SHORTEST) {
      angle.value = (Math.round((Math.atan2(y - from.y, x - from.x) * 180) / Math.PI) + 270) % 180;
    }
    const radians = (angle.value * Math.PI) / 180;
    offset.value = Math.round(from.x * Math.cos(radians) + from.y * Math.sin(radians));
    drawCut();
  }

  on("pointerdown", "#play:not(.htmx-request) #field", (_, event) => {
    from = placeOf(event);
    follow(event);
  });
  document.addEventListener("pointermove", (event) => from && follow(event));
  on("pointerup pointercancel", "*", () => {
    if (from) set(byId("angle"), byId("angle").value);
    from = null;
  });
  on("input", "#angle, #offset", drawCut);
}

// A typed count is previewed at once. A browser would wait until its box loses the focus.
on("input", ".previewed [data-most]", (box, { isTrusted }) => {
  if (isTrusted && /^\d+$/.test(box.value) && +box.value <= box.dataset.most) htmx.trigger(box, "change");
});

// A refusal is about a move that has now been changed.
on("change", ".previewed", (inputs) => {
  inputs.classList.remove("outdated");
  document.querySelector("#sentence.complaint")?.classList.add("past");
});

// A preview that arrives after its round has been played would describe the wrong round.
when("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "verdict") return;
  const now = byId("play")?.elements.round.value;
  if (detail.requestConfig.parameters.round !== now) detail.shouldSwap = false;
});

// The learner's call is blurred until it is that of the board as it now stands.
on(FAILURES, ".previewed", (inputs) => {
  inputs.classList.add("outdated");
  setTimeout(() => (htmx.trigger(inputs, "retry"), inputs.classList.remove("outdated")), 1000);
});

// Phones send no click when two thumbs overlap, so a touch counts as it lands.
{
  const ECHO_MS = 500; // a click this soon after a touch is that touch again
  let touched = -Infinity;

  on("pointerdown pointerup click", "[data-queue=taps] .move", (pad, event) => {
    if (event.type === "click") {
      if (event.timeStamp - touched < ECHO_MS) event.preventDefault();
    } else if (event.pointerType === "touch") {
      touched = event.timeStamp;
      if (event.type === "pointerdown") pad.form.requestSubmit(pad);
    }
  });
}

// Whoever asks for the weights as numbers keeps them, from game to game.
{
  const WANTED = "arena-weights";

  function paintWeights() {
    const isWanted = localStorage.getItem(WANTED) === "1";
    document.documentElement.classList.toggle("with-weights", isWanted);
    byId("weights")?.setAttribute("aria-pressed", isWanted);
  }

  on("click", "#weights", () => {
    localStorage.setItem(WANTED, localStorage.getItem(WANTED) === "1" ? "" : "1");
    paintWeights();
  });
  whenDrawn(paintWeights);
}
