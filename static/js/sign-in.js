// The sign-in link carries the key after its #, which never leaves the browser by itself.

function signIn() {
  if (!location.hash) return;
  const form = byId("sign-in");
  form.elements.key.value = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  form.submit();
}

window.addEventListener("hashchange", signIn);
signIn();
