// The map answers the hand at once. Everything that is scored comes from the server.

document.addEventListener("input", ({ target: slider }) => {
  if (!slider.matches("input[data-road]")) return;
  const cost = slider.valueAsNumber;
  slider.nextElementSibling.textContent = cost % 1 ? cost.toFixed(2) : cost;
  const road = document.querySelector(`.road[data-road="${slider.dataset.road}"]`);
  road.dataset.traffic = Math.round(cost * 10);
});

document.addEventListener("change", ({ target: box }) => {
  if (!box.matches("[type=checkbox][name=jam]")) return;
  document.querySelector(`.road[data-road="${box.value}"]`).dataset.traffic = box.checked ? 10 : 0;
});

// Tapping a road jams or clears it for an adversary, and drives down it for a learner.
document.addEventListener("click", ({ target }) => {
  const road = target.closest("#play .road")?.dataset.road;
  if (road) press(document.getElementById(`cost-${road}`) ?? document.getElementById(`move-${road}`));
});

// A wall's slider counts the switches that are on. It turns them on from the first, and off from the last.
document.addEventListener("input", ({ target }) => {
  const slider = target.form?.querySelector("#switches-on");
  if (!slider) return;
  const [on, off] = [":checked", ":not(:checked)"].map((is) => [...slider.form.querySelectorAll(`[name=up]${is}`)]);
  if (target !== slider) return (slider.value = on.length);
  const more = slider.value - on.length;
  for (const box of more < 0 ? on.slice(more) : off.slice(0, more)) box.checked = more > 0;
});

// A cut follows its two sliders, and a drag across the points sets them. A tap only shifts it.
{
  const SHORTEST = 6; // drag, in the picture's units
  const sliders = () => ["angle", "offset"].map((id) => document.getElementById(id));
  let from = null;

  function placeOf({ clientX, clientY }) {
    const toPicture = document.getElementById("field").getScreenCTM().inverse();
    return new DOMPoint(clientX, clientY).matrixTransform(toPicture);
  }

  function drawCut() {
    const [angle, offset] = sliders();
    const place = `rotate(${angle.value}) translate(${offset.value} 0)`;
    document.getElementById("cut").setAttribute("transform", place);
    document.getElementById("previewed").classList.add("outdated");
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

  document.addEventListener("pointerdown", (event) => {
    if (!event.target.closest("#play:not(.htmx-request) #field")) return;
    from = placeOf(event);
    follow(event);
  });
  document.addEventListener("pointermove", (event) => from && follow(event));
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      if (from) set(sliders()[0], sliders()[0].value);
      from = null;
    });
  }
  document.addEventListener("input", ({ target }) => sliders().includes(target) && drawCut());
  document.addEventListener("change", ({ target }) => {
    target.closest(".previewed")?.classList.remove("outdated");
  });
}

// A typed count is previewed at once. A browser would wait until its box loses the focus.
document.addEventListener("input", ({ target, isTrusted }) => {
  const isCount = target.matches(".previewed [data-most]") && /^\d+$/.test(target.value);
  if (!isTrusted || !isCount || +target.value > target.dataset.most) return;
  target.dispatchEvent(new Event("change", { bubbles: true }));
});

// A refusal is about a move that has now been changed.
document.addEventListener("change", ({ target }) => {
  if (target.closest(".previewed")) document.querySelector("#sentence.complaint")?.classList.add("past");
});

// A preview that arrives after its round has been played would describe the wrong round.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "verdict") return;
  const now = document.getElementById("play")?.elements.round.value;
  if (detail.requestConfig.parameters.round !== now) detail.shouldSwap = false;
});

// The learner's call is blurred until it is that of the board as it now stands.
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, ({ target }) => {
    if (!target.matches(".previewed")) return;
    target.classList.add("outdated");
    setTimeout(() => (htmx.trigger(target, "retry"), target.classList.remove("outdated")), 1000);
  });
}

// Phones send no click when two thumbs overlap, so a touch counts as it lands.
{
  const ECHO_MS = 500; // a click this soon after a touch is that touch again
  let touched = -Infinity;

  for (const type of ["pointerdown", "pointerup", "click"]) {
    document.addEventListener(type, (event) => {
      const pad = event.target.closest?.("[data-queue=taps] .move");
      if (!pad) return;
      if (type === "click") {
        if (event.timeStamp - touched < ECHO_MS) event.preventDefault();
      } else if (event.pointerType === "touch") {
        touched = event.timeStamp;
        if (type === "pointerdown") pad.form.requestSubmit(pad);
      }
    });
  }
}

// Whoever asks for the weights as numbers keeps them, from game to game.
{
  const WANTED = "arena-weights";

  function paintWeights() {
    const isWanted = localStorage.getItem(WANTED) === "1";
    document.documentElement.classList.toggle("with-weights", isWanted);
    document.getElementById("weights")?.setAttribute("aria-pressed", isWanted);
  }

  document.addEventListener("click", ({ target }) => {
    if (target.id !== "weights") return;
    localStorage.setItem(WANTED, localStorage.getItem(WANTED) === "1" ? "" : "1");
    paintWeights();
  });
  document.addEventListener("htmx:afterSettle", paintWeights);
  paintWeights();
}
