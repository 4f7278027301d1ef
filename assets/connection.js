// The page's requests: changes arrive in the order in which they were made, and a screen that was
// drawn before a change is never shown after it.
(() => {
  const root = document.documentElement;
  const send = window.fetch;
  const ROUTINE = /"changedPropIds":\["(poll|species-poll|launch|finished)\.|cacheKey/;
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  const nothing = () => new Response(null, { status: 204 });
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const counts = { waiting: 0, changing: 0, changes: 0, draws: 0 };
  let queue = Promise.resolve();
  let lost = null;
  let lastLoss = 0;

  const redraw = () => set("revision", { data: String(Math.random()) });

  function tell(message, color = "red") {
    const toast = { action: "show", id: String(Math.random()), message, color, autoClose: color !== "red" && 12000 };
    set("toasts", { sendNotifications: [toast] });
  }

  function change(request) {
    counts.changes++;
    counts.changing++;
    const answer = queue.then(request).finally(() => counts.changing--);
    queue = answer.catch(() => {});
    return answer;
  }

  async function draw(request) {
    const mine = ++counts.draws;
    for (;;) {
      while (counts.changing) await queue.then(() => pause(30)); // A change asks for its own draw.
      const changes = counts.changes;
      const response = mine === counts.draws && (await request());
      if (mine !== counts.draws) return nothing();
      if (changes === counts.changes) return response;
    }
  }

  // Waits until a count has stayed at 0 for longer than Dash takes to send what follows.
  async function calm(count) {
    for (let still = 0; still < 3; still = counts[count] ? 0 : still + 1) await pause(15);
  }

  window.fetch = async (address, options) => {
    if (!String(address).includes("_dash-update-component")) return send(address, options);
    const routine = ROUTINE.test(`${options.body} ${address}`);
    const draws = options.body.startsWith('{"output":"..title.');
    const changes = !routine && !draws && !options.body.includes('["gene-search.searchValue"]');
    const request = () => send(address, options);
    if (!routine) root.toggleAttribute("data-busy", ++counts.waiting > 0);
    try {
      const response = await (draws ? draw(request) : changes ? change(request) : request());
      if (response.status === 401) location.reload();
      if (response.status > 501) throw new Error("The server is not answering.");
      root.toggleAttribute("data-offline", false);
      if (!routine) root.toggleAttribute("data-failed", response.status === 500);
      // A change may never have arrived, so the controls must show what the server has.
      if (lost?.change) tell("Your last change may not have reached the server. The page shows what is saved.");
      if (lost) redraw();
      lost = null;
      return response;
    } catch (error) {
      if (changes) lastLoss = Date.now();
      if (!routine) lost = { change: changes || lost?.change };
      root.toggleAttribute("data-offline", true);
      return nothing();
    } finally {
      if (!routine) root.toggleAttribute("data-busy", --counts.waiting > 0);
    }
  };

  window.cegn = Object.assign(window.cegn ?? {}, { calm, change, lostSince: (time) => lastLoss >= time, redraw, set, tell });
})();
