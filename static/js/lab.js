// The lab's slider, its address and its uploads. Every number on the page comes from the server.

const setup = byId("setup");
const upload = byId("upload");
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
  const slider = byId("slider");
  const epsilon = byId("epsilon");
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

  // Or the results would go on describing the set-up before this one.
  setup.addEventListener("htmx:sendError", () => setTimeout(htmx.trigger, 2000, setup, "change"));

  // Once the hand has stopped: Safari limits changes of address, and a screen reader would babble.
  setup.addEventListener("htmx:afterSettle", () => {
    clearTimeout(settling);
    settling = setTimeout(() => {
      const results = byId("results");
      const said = byId("said");
      const sentence = results.querySelector("[data-say]")?.textContent ?? "";
      if (results.dataset.address) history.replaceState(null, "", results.dataset.address);
      if (said.textContent !== sentence) said.textContent = sentence;
    }, 200);
  });
}

// A reading that has been changed must be read again before it can be accepted.
document.addEventListener("input", ({ target }) => {
  const reading = target.closest("#reading");
  reading?.classList.add("changed");
  if (!reading || target.value !== "outcome") return;
  // The outcome that this replaces would otherwise be played as a nearly perfect expert.
  for (const other of reading.querySelectorAll("[name^=role]")) {
    if (other !== target && ["outcome", "?"].includes(other.value)) other.value = "ignored";
  }
});

if (upload) {
  const [words, bar] = upload.querySelector(".sending").children;

  const { file, text } = upload.elements;
  const verdict = byId("verdict-on-table");

  function complain(textContent) {
    const complaint = document.createElement("p");
    verdict.replaceChildren(Object.assign(complaint, { className: "complaint", textContent }));
    showRefusals();
  }

  // A browser will not send a file that has changed since it was chosen, and choosing the same one
  // again counts as no change unless the field was emptied first.
  file.addEventListener("click", () => (file.value = ""));
  file.addEventListener("change", () => verdict.replaceChildren());
  text.addEventListener("input", () => (file.value = ""));
  upload.addEventListener("htmx:sendError", () => {
    file.files[0]?.slice(0, 1).arrayBuffer().catch(() => {
      file.value = "";
      notice.replaceChildren();
      complain("The file has changed since you chose it. Choose it again.");
    });
  });

  upload.addEventListener("htmx:beforeRequest", (event) => {
    const { mostFile, mostText, tooLarge } = upload.dataset;
    verdict.replaceChildren();
    if ((file.files[0]?.size ?? 0) <= mostFile && new Blob([text.value]).size <= mostText) return;
    event.preventDefault();
    complain(tooLarge);
  });

  upload.addEventListener("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
    words.textContent = loaded < total ? "Sending…" : "Reading…";
    if (loaded < total) bar.value = loaded / total;
    else bar.removeAttribute("value");
  });
}
