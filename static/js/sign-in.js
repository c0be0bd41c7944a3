// The sign-in link carries the key after its #, which never leaves the browser by itself.

function signIn() {
  const form = byId("sign-in");
  if (!form || !location.hash) return;
  form.elements.key.value = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  form.submit();
}

when("hashchange", signIn);
signIn();
