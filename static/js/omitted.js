// A brief update leaves out what the page already has, such as the map: each such element arrives
// empty, marked data-omitted. It also has a stand-in for the sidebar, which is below a phone's screen.

function isSidebarInView() {
  const EDGE_PX = 12; // a card has no words this near to its edge
  const top = document.getElementById("sidebar")?.getBoundingClientRect().top;
  return matchMedia("(min-width: 56rem)").matches || top < innerHeight - EDGE_PX;
}

// An update must not undo what the person is doing either: their own game, or a pick that was
// saved after the update was drawn.
Idiomorph.defaults.callbacks.beforeNodeMorphed = (old, fresh) => {
  if (!old.id || old.id !== fresh.id) return true;
  if (!fresh.hasAttribute("data-omitted")) return !old.dataset.keep;
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  return false;
};

{
  const RETRY_MS = 1000;
  let fetching = false;

  function momentOf(page) {
    const { round, undos } = page.getElementById("play")?.elements ?? {};
    return `${round?.value} ${undos?.value}`;
  }

  // A game's own sidebar names its source. A room's comes by the stream: see live.js.
  async function fillIn() {
    const wanted = () => isSidebarInView() && document.querySelector("#sidebar.absent");
    const source = wanted()?.dataset?.source;
    if (!source || fetching) return;
    fetching = true;
    const reply = await askServer(source);
    if (reply?.status === 404) return; // the next move will say why
    const page = parsedPage(reply?.html);
    // Unless a move of this page is on its way, another tab has played on.
    const isCurrent = momentOf(page) === momentOf(document);
    const part = page.getElementById(isCurrent ? "sidebar" : !document.querySelector("#game .htmx-request") && "game");
    if (part && wanted()) swap(`#${part.id}`, part.outerHTML);
    fetching = false;
    setTimeout(fillIn, RETRY_MS);
  }

  for (const type of ["scroll", "resize", "htmx:afterSettle"]) window.addEventListener(type, fillIn);
}
