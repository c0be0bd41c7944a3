// A move's reply may come as its difference from the last: see webapp/web/differences.py.

let heldReply = { name: "", bytes: new Uint8Array() };

// Names the reply that this page holds, and returns a function that reads the next one as text.
function offerHeldReply(body) {
  const WINDOW = 2 ** 15;
  const { name, bytes: base } = heldReply;
  if ("DecompressionStream" in window) body.set("base", name);

  // The difference refers back to the base, so that goes first, as a stored block (RFC 1951).
  async function unpacked(packed) {
    const size = base.length;
    const header = Uint8Array.of(0, size, size >> 8, ~size, ~size >> 8);
    const whole = new Blob([header, base, packed]).stream();
    const output = new Response(whole.pipeThrough(new DecompressionStream("deflate-raw")));
    return (await output.arrayBuffer()).slice(size);
  }

  return async (response) => {
    const [{ headers }, sent] = [response, await response.arrayBuffer()];
    const isPacked = headers.get("Content-Type") === "application/x-difference";
    if (isPacked) heldReply = { name: "", bytes: base }; // in case it cannot be unpacked
    const bytes = new Uint8Array(isPacked ? await unpacked(sent) : sent);
    if (headers.has("Reply-Name")) {
      heldReply = { name: headers.get("Reply-Name"), bytes: bytes.slice(-WINDOW) };
    }
    return new TextDecoder().decode(bytes);
  };
}
