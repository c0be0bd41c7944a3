// Arranging a proof and tapping in a formula need no server. Marking them does.
{
  const placed = () => [...byId("placed").children];
  const report = (input) => input.dispatchEvent(new Event("input", { bubbles: true })); // to drafts.js
  const FRAME_MS = 1500;
  let lastBox = null;

  function put(item, isPlaced) {
    const later = [...byId("pile").children].find(({ dataset }) => +dataset.at > item.dataset.at);
    if (isPlaced) byId("placed").append(item);
    else byId("pile").insertBefore(item, later ?? null);
    item.querySelector("input").disabled = !isPlaced;
    item.querySelector("button").setAttribute("aria-describedby", isPlaced ? "how-placed" : "how-piled");
  }

  function rearrange(button, byKeyboard) {
    const item = button.closest("li");
    const neighbour = item.nextElementSibling ?? item.previousElementSibling;
    if (button.name === "lift") item.previousElementSibling?.before(item);
    else if (button.name === "lower") item.nextElementSibling?.after(item);
    else put(item, item.parentElement.id === "pile");
    const number = placed().indexOf(item) + 1;
    byId("moved").textContent = number ? `That is now line ${number}.` : "That is back in the pile.";
    byId("answering").classList.add("changed");
    report(item.querySelector("input"));
    const next = button.name === "toggle" ? (neighbour ?? item) : item;
    if (byKeyboard) (button.matches(".nudge") && button.offsetParent ? button : next.querySelector("button")).focus();
  }

  function insert(text) {
    const boxes = findAll(".boxes input");
    const box = boxes.includes(lastBox) ? lastBox : boxes[0];
    const { selectionStart: start, selectionEnd: end, value } = box;
    const deleted = text || start < end ? 0 : (/(OPT|runs|ln |log₂ |.)$/.exec(value.slice(0, start))?.[0].length ?? 0);
    box.setRangeText(text, start - deleted, end, "end");
    report(box);
  }

  on("focusin", ".boxes input", (box) => (lastBox = box));
  on("click", "[data-insert]", (sign) => insert(sign.dataset.insert));
  on("click", ".piles button", (button, event) => {
    event.preventDefault();
    if (!button.form.matches(".htmx-request")) rearrange(button, !event.detail);
  });

  on("draft:restored", ".piles", (_, { detail: order }) => {
    for (const item of placed()) put(item, false);
    for (const at of order) put(byId(`line-${at}`), true);
    byId("answering").classList.add("changed");
  });

  // The imp's game has a frame for each round, and plays itself until somebody takes over.
  function showFrame(slider) {
    const game = slider.closest(".imp-game");
    const frame = game.querySelectorAll("template")[slider.value - 1];
    Idiomorph.morph(game.querySelector(".frame"), frame.innerHTML, { morphStyle: "innerHTML" });
  }

  function play(slider, round) {
    slider.value = slider.dataset.reached = round;
    showFrame(slider);
    const isLeftAlone = () => slider.value === slider.dataset.reached;
    if (round < slider.max) setTimeout(() => isLeftAlone() && play(slider, round + 1), FRAME_MS);
  }

  function beginDuel() {
    const slider = document.querySelector(".imp-game input:not([data-reached])");
    if (slider && !matchMedia("(prefers-reduced-motion)").matches) play(slider, 1);
    // Its keypad has every key, and a phone's own keyboard would hide the imp.
    document.querySelector(".own-line input")?.setAttribute("inputmode", "none");
  }

  on("input", ".imp-game input", showFrame);
  whenDrawn(beginDuel);

  // A verdict may be a long way from the button that asked for it.
  when("htmx:afterSettle", ({ target }) => {
    if (target.id !== "exercise") return;
    const news = document.querySelector("#solved, .on-board, #progress .mark, .scene");
    const attack = news?.querySelector("#reply:has(+ *)"); // with a picture, which needs the room
    if (news?.matches(".mark, .scene")) return (attack ?? news).scrollIntoView({ block: "start" });
    if (news) return scrollTo(0, 0);
    const line = document.querySelector(".piles .flagged, .numbered .cleared");
    (line ?? document.querySelector(".checking")).scrollIntoView({ block: line ? "center" : "nearest" });
  });
}
