// At the deadline a page stops taking input, and shows its #closing. What was entered before is still sent.
{
  const message = byId("closing");
  // Counted from the request, so that neither a wrong clock nor a slow link makes it late.
  const { requestStart } = performance.getEntriesByType("navigation")[0];
  const closes = Date.now() - performance.now() + requestStart + 1000 * message.dataset.secondsLeft;

  // A timeout would not count the time for which a phone sleeps, and a late reply redraws the controls.
  setInterval(() => {
    if (Date.now() < closes) return;
    for (const box of findAll("main :is(textarea, input):read-write")) box.readOnly = true;
    for (const button of findAll("main button:enabled:not([name=discard])")) button.disabled = true;
    byId("closing").hidden = false;
  }, 200);
}
