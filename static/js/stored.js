// Records in the browser's storage, which outlast their tab. Each goes a month after its `stamp`.

function storedUnder(prefix) {
  const KEPT_MS = 30 * 24 * 3600 * 1000;
  const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  const read = (key) => JSON.parse(localStorage.getItem(key));

  for (const key of keys()) if (Date.now() - read(key).stamp > KEPT_MS) localStorage.removeItem(key);

  return {
    all: () => keys().map(read),
    get: (name) => read(prefix + name),
    remove: (name) => localStorage.removeItem(prefix + name),
    set(name, record) {
      try {
        localStorage.setItem(prefix + name, JSON.stringify(record));
      } catch {} // with its storage full, the page still works
    },
  };
}
