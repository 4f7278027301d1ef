// A module's name or notes, saved as they are typed. Each draft waits in the browser's storage until
// the server has it, so it outlasts a reload, another screen and an outage.
(() => {
  const PREFIX = "cegn-draft ";
  const PAUSE = 400; // Milliseconds without a key before a draft is sent.
  const ABANDONED = 5000; // After these, another tab's draft is sent too.
  const RETRY = 1500;
  const random = () => Math.random().toString(16).slice(2);
  const tab = (sessionStorage.cegnTab ??= random());
  const outcomes = new Map(); // By a draft's key: { text, revision }, { error } or { offline }.
  const sending = new Set();

  const keyOf = ({ url, note, field }) => `${PREFIX}${tab} ${url} ${note} ${field}`;
  const read = (key) => JSON.parse(localStorage.getItem(key));
  const write = (key, draft) => localStorage.setItem(key, JSON.stringify(draft));

  async function post(key) {
    const draft = read(key);
    if (!draft) return {};
    const body = JSON.stringify(draft);
    const response = await fetch(draft.url, { method: "POST", body, keepalive: body.length < 15000 });
    if (response.status >= 500 || response.redirected) return { offline: Date.now() };
    if (!response.ok) return { error: await response.text() };
    const { revision } = await response.json();
    const later = read(key);
    if (later && later.text !== draft.text) write(key, { ...later, base: draft.text });
    else localStorage.removeItem(key);
    return { text: draft.text, revision };
  }

  async function deliver(key) {
    if (sending.has(key) || !read(key)) return;
    sending.add(key);
    outcomes.set(key, await cegn.change(() => post(key)).catch(() => ({ offline: Date.now() })));
    sending.delete(key);
    document.dispatchEvent(new Event("cegn-draft"));
  }

  function deliverAll(pause) {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
      const { time, url } = read(key);
      const here = location.pathname.includes(url.split("/").at(-1));
      const due = key.startsWith(PREFIX + tab) ? pause : here ? ABANDONED : Infinity;
      const { error, offline = 0 } = outcomes.get(key) ?? {};
      if (Date.now() >= Math.max(time + due, offline + RETRY) && !error) deliver(key);
    }
  }

  setInterval(() => deliverAll(PAUSE), 200);
  window.addEventListener("pagehide", () => deliverAll(0));

  function NoteField({ saved, target, revision, label, disabled, suggestion }) {
    const make = React.createElement;
    const [, update] = React.useReducer((count) => count + 1, 0);
    // From the first key until it is left, the field stays with the genes that it began on.
    const [sitting, setSitting] = React.useState(null);
    React.useEffect(() => {
      document.addEventListener("cegn-draft", update);
      return () => document.removeEventListener("cegn-draft", update);
    }, []);

    const aim = sitting?.aim ?? target;
    const key = keyOf(aim);
    const [waiting, outcome] = [read(key), outcomes.get(key)];
    const text = sitting?.text ?? waiting?.text ?? (outcome?.revision > revision ? outcome.text : saved);

    function onChange(event) {
      const next = { aim, id: sitting?.id ?? random(), text: event.target.value };
      write(key, { ...aim, text: next.text, base: read(key)?.base ?? text, sitting: next.id, time: Date.now() });
      if (outcome?.error) outcomes.delete(key);
      setSitting(next);
    }

    function onBlur() {
      setSitting(null);
      deliver(key);
    }

    function adopt() {
      onChange({ target: { value: suggestion } });
      onBlur();
    }

    let status = outcome?.revision ? "Saved" : "";
    if (waiting) status = outcome?.offline ? "Not saved yet. This browser keeps it until the server answers." : "Saving…";
    if (aim.note !== target.note && !waiting) status = "Saved for the genes that were shown when you began. The cut has changed since.";
    const error = waiting && outcome?.error && `Not saved. ${outcome.error}`;
    const shape = target.field === "name" ? { maxLength: 80, autoComplete: "off" } : { rows: 5 };
    const input = make(target.field === "name" ? "input" : "textarea", { value: text, placeholder: suggestion ? `Suggested: ${suggestion}` : undefined, disabled, onChange, onBlur, ...shape });
    const hint = make("p", { className: "status", role: "status" }, error ? "" : status);
    const offer = suggestion && !text && !disabled && make("button", { type: "button", className: "tool", onClick: adopt }, "Use the suggested name");
    return make(cegn.Frame, { label, hint: offer ? make("div", { className: "row" }, offer, hint) : hint, error, className: "note" }, input);
  }

  window.cegn = Object.assign(window.cegn ?? {}, { NoteField });
})();
