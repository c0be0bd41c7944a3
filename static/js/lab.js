// The lab's slider, its address and its uploads. Every number on the page comes from the server.

let excused = [];
let settling;

// On a phone the controls are a screen below the results. A refusal that is out of view is repeated
// in the notice, so that the page stays at the field to correct. A learner's excuse is said once.
function showRefusals() {
  const refusals = findAll(".lab :is(.complaint, .excuse)");
  const unseen = refusals.filter((each) => {
    const { top, bottom } = each.getBoundingClientRect();
    return (top < (byId("dials")?.offsetHeight ?? 0) || bottom > innerHeight) && !excused.includes(each.textContent);
  });
  excused = refusals.filter((each) => each.matches(".excuse")).map((each) => each.textContent);
  if (unseen.length) announce(unseen.map((each) => each.textContent).join(" "));
}

when("htmx:afterSettle", showRefusals);

// The slider runs on a log scale, as the sweep's axis does.
function follow({ value }) {
  const slider = byId("slider");
  slider.value = Math.log10(value.replace(",", "."));
  slider.ariaValueText = value;
}

if (byId("epsilon")) follow(byId("epsilon"));
on("input", "#epsilon", follow);
on("input", "#slider", (slider) => {
  slider.ariaValueText = byId("epsilon").value = Math.min(0.99, (10 ** slider.value).toPrecision(2));
  htmx.trigger(slider.form, "change");
});

// Or the results would go on describing the set-up before this one.
on("htmx:sendError", "#setup", (setup) => setTimeout(htmx.trigger, 2000, setup, "change"));

// Once the hand has stopped: Safari limits changes of address, and a screen reader would babble.
on("htmx:afterSettle", "#setup", () => {
  clearTimeout(settling);
  settling = setTimeout(() => {
    const { address } = byId("results").dataset;
    const sentence = document.querySelector("#results [data-say]")?.textContent ?? "";
    if (address) history.replaceState(null, "", address);
    if (byId("said").textContent !== sentence) byId("said").textContent = sentence;
  }, 200);
});

// A reading that has been changed must be read again before it can be accepted.
on("input", "#reading", (reading, { target }) => {
  reading.classList.add("changed");
  if (target.value !== "outcome") return;
  // The outcome that this replaces would otherwise be played as a nearly perfect expert.
  for (const other of reading.querySelectorAll("[name^=role]")) {
    if (other !== target && ["outcome", "?"].includes(other.value)) other.value = "ignored";
  }
});

function complain(textContent) {
  const complaint = Object.assign(document.createElement("p"), { className: "complaint", textContent });
  byId("verdict-on-table").replaceChildren(complaint);
  showRefusals();
}

// A browser will not send a file that has changed since it was chosen, and choosing the same one
// again counts as no change unless the field was emptied first.
on("click", "[name=file]", (file) => (file.value = ""));
on("input", "[name=text]", ({ form }) => (form.file.value = ""));
on("htmx:sendError", "#upload", ({ file }) => {
  file.files[0]?.slice(0, 1).arrayBuffer().catch(() => {
    file.value = "";
    notice.replaceChildren();
    complain("The file has changed since you chose it. Choose it again.");
  });
});

on("change htmx:beforeRequest", "#upload", ({ file, text, dataset }, event) => {
  byId("verdict-on-table").replaceChildren();
  if (file.files[0]?.size > dataset.mostFile || new Blob([text.value]).size > dataset.mostText) {
    event.preventDefault();
    complain(dataset.tooLarge);
  }
});

on("htmx:xhr:progress", "#upload", (upload, { detail: { loaded, total } }) => {
  const [words, bar] = upload.querySelector(".sending").children;
  words.textContent = loaded < total ? "Sending…" : "Reading…";
  if (loaded < total) bar.value = loaded / total;
  else bar.removeAttribute("value");
});
