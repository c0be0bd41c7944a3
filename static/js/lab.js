// The lab's slider, its address and its uploads. Every number on the page comes from the server.

const setup = document.getElementById("setup");
const upload = document.getElementById("upload");
let excused = [];

// On a phone the controls are a screen below the results. A refusal that is out of view is repeated
// in the notice, so that the page stays at the field to correct. A learner's excuse is said once.
function showRefusals() {
  const outOfView = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top < (document.querySelector(".dials")?.offsetHeight ?? 0) || bottom > innerHeight;
  };
  const refusals = [...document.querySelectorAll(".lab :is(.complaint, .excuse)")];
  const unseen = refusals.filter((each) => outOfView(each) && !excused.includes(each.textContent));
  excused = refusals.filter((each) => each.matches(".excuse")).map((each) => each.textContent);
  if (unseen.length) announce(unseen.map((each) => each.textContent).join(" "));
}

document.addEventListener("htmx:afterSettle", showRefusals);

if (setup) {
  const slider = document.getElementById("slider");
  const epsilon = document.getElementById("epsilon");
  let settling;

  // The slider runs on a log scale, as the sweep's axis does.
  const followNumber = () => {
    const typed = Number(epsilon.value.replace(",", "."));
    if (typed > 0) slider.value = Math.log10(typed);
    slider.ariaValueText = epsilon.value;
  };
  followNumber();
  epsilon.addEventListener("input", followNumber);
  slider.addEventListener("input", () => {
    const value = Math.min(0.99, Number((10 ** slider.valueAsNumber).toPrecision(2)));
    slider.ariaValueText = epsilon.value = value;
    htmx.trigger(setup, "change");
  });

  // Once the hand has stopped: Safari limits changes of address, and a screen reader would babble.
  setup.addEventListener("htmx:afterSettle", () => {
    clearTimeout(settling);
    settling = setTimeout(() => {
      const results = document.getElementById("results");
      const said = document.getElementById("said");
      const sentence = results.querySelector("[data-say]")?.textContent ?? "";
      if (results.dataset.address) history.replaceState(null, "", results.dataset.address);
      if (said.textContent !== sentence) said.textContent = sentence;
    }, 200);
  });
}

if (upload) {
  const [words, bar] = upload.querySelector(".sending").children;

  upload.addEventListener("htmx:beforeRequest", (event) => {
    const { file, text } = upload.elements;
    const { mostFile, mostText, tooLarge } = upload.dataset;
    const verdict = document.getElementById("verdict-on-table");
    verdict.replaceChildren();
    if ((file.files[0]?.size ?? 0) <= mostFile && new Blob([text.value]).size <= mostText) return;
    event.preventDefault();
    const complaint = document.createElement("p");
    verdict.append(Object.assign(complaint, { className: "complaint", textContent: tooLarge }));
    showRefusals();
  });

  upload.addEventListener("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
    words.textContent = loaded < total ? "Sending…" : "Reading…";
    if (loaded < total) bar.value = loaded / total;
    else bar.removeAttribute("value");
  });
}
