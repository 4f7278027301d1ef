// Streams files to the server one by one. dcc.Upload would hold each in memory as base64.
(() => {
  const zoneOf = (event) => event.target.closest?.("[data-upload], [data-replace]");
  let busy = 0;

  function request(method, address, file, onprogress) {
    return new Promise((resolve, reject) => {
      const sent = new XMLHttpRequest();
      sent.open(method, address);
      sent.upload.onprogress = onprogress;
      sent.onload = () => (sent.status === 200 ? resolve(sent.responseText) : reject(sent.responseText.slice(0, 400)));
      sent.onerror = () => reject(`${file?.name ?? "The upload"} did not reach the server. Please try again.`);
      sent.send(file);
    });
  }

  async function send(zone, address, file) {
    if (file.size > Number(zone.dataset.limit)) {
      throw `${file.name} is larger than the limit of ${zone.dataset.limit / 2 ** 30} GB.`;
    }
    zone.dataset.status = `Sending ${file.name}`;
    await request("PUT", `${address}&name=${encodeURIComponent(file.name)}`, file, ({ loaded, total }) => {
      const percent = Math.round((100 * loaded) / total);
      zone.style.setProperty("--sent", `${percent}%`);
      zone.dataset.status = `Sending ${file.name}: ${percent}%`;
    });
  }

  // A project takes the files of one drop together, once the last has arrived.
  async function sendAll(zone, files) {
    const { upload, replace, replaces = "" } = zone.dataset;
    const drop = crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
    const address = `${upload ?? replace}?drop=${drop}&replaces=${replaces}`;
    busy++;
    for (const file of files) await send(zone, address, file).catch(cegn.tell);
    if ("together" in zone.dataset) {
      zone.dataset.status = "Reading";
      await request("POST", address).then((said) => said && cegn.tell(said, "blue"), cegn.tell);
    }
    busy--;
    delete zone.dataset.status;
    zone.style.removeProperty("--sent");
    cegn.redraw();
  }

  window.addEventListener("beforeunload", (event) => busy && event.preventDefault());

  document.addEventListener("click", (event) => {
    const zone = zoneOf(event);
    if (!zone) return;
    const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    chooser.onchange = () => sendAll(zone, [...chooser.files]);
    chooser.click();
  });

  // A file dropped anywhere counts, or the browser would leave the page to show it.
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const zone = zoneOf(event) ?? document.querySelector("[data-upload]");
    if (zone) sendAll(zone, [...event.dataTransfer.files]);
  });
})();
