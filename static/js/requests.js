// How a script asks the server for part of a page, and shows it.

// The latest reply to a move. The next may come as its difference: see webapp/web/differences.py.
let heldReply = { name: "", bytes: new Uint8Array() };

// A difference refers back to its base, so that goes first, as a stored block (RFC 1951).
async function unpacked(difference, base) {
  const size = base.length;
  const whole = new Blob([Uint8Array.of(0, size, size >> 8, ~size, ~size >> 8), base, difference]);
  const output = new Response(whole.stream().pipeThrough(new DecompressionStream("deflate-raw")));
  return (await output.arrayBuffer()).slice(size);
}

// Gets an address, or posts a form's fields to it. The answer is null if our server gave none.
async function askServer(address, body, timeout = 10000) {
  const WINDOW = 2 ** 15;
  const MOST_KEEPALIVE = 30000; // a browser sends only 64 KB on behalf of a closed page
  const base = heldReply;
  if (window.DecompressionStream) body?.set("base", base.name);
  try {
    const response = await fetch(address, {
      method: body ? "POST" : "GET",
      body,
      headers: { "HX-Request": "true", ...JSON.parse(document.body.getAttribute("hx-headers")) },
      keepalive: body && String(body).length < MOST_KEEPALIVE,
      signal: AbortSignal.timeout(timeout),
    });
    const { ok, status, headers } = response;
    // Our pages all have this header. A Wi-Fi's sign-in page or a proxy's error has not.
    if (!headers.has("Referrer-Policy")) return null;
    let bytes = await response.arrayBuffer();
    if (headers.get("Content-Type") === "application/x-difference") bytes = await unpacked(bytes, base.bytes);
    if (headers.has("Reply-Name")) heldReply = { name: headers.get("Reply-Name"), bytes: new Uint8Array(bytes.slice(-WINDOW)) };
    return { ok, status, headers, html: new TextDecoder().decode(bytes) };
  } catch {
    return null;
  }
}

const parsedPage = (html) => new DOMParser().parseFromString(html, "text/html");

function swap(target, html, swapStyle = "morph") {
  htmx.swap(target, html, { swapStyle, settleDelay: 0 }, { contextElement: document.body });
}
