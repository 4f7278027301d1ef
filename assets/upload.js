// Streams files to the server one by one. dcc.Upload would hold each in memory as base64.
(() => {
  const zoneOf = (event) => event.target.closest?.("[data-upload], [data-replace]");
  const READS = /\.(bam|bai|sam|cram|crai|fastq|fq|bw|bigwig)(\.gz)?$/i;
  let busy = 0;

  // A file goes with its path in the folder, since salmon calls every sample's file quant.sf.
  const withPath = (file) => ({ file, path: file.webkitRelativePath || file.name });

  async function filesIn(entry) {
    if (entry.isFile) return [{ file: await new Promise(entry.file.bind(entry)), path: entry.fullPath.slice(1) }];
    const reader = entry.createReader();
    const found = [];
    // A folder is listed in batches, of which the last is empty.
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
      for (const inner of batch) found.push(...(await filesIn(inner)));
    }
    return found;
  }

  async function dropped(transfer) {
    const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files].map(withPath);
    return (await Promise.all(entries.map(filesIn))).flat();
  }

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

  async function send(zone, address, { file, path }) {
    if (file.size > Number(zone.dataset.limit)) {
      throw `${file.name} is larger than the limit of ${zone.dataset.limit / 2 ** 30} GB.`;
    }
    zone.dataset.status = `Sending ${file.name}`;
    await request("PUT", `${address}&name=${encodeURIComponent(path)}`, file, ({ loaded, total }) => {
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
    const wanted = files.filter(({ file, path }) => path === file.name || !READS.test(path));
    if (wanted.length < files.length) cegn.tell("The folder's reads and alignments are not sent.", "blue");
    // The rest would make a matrix that lacks a sample, so one failure ends the drop.
    let whole = true;
    try {
      for (const file of wanted) await send(zone, address, file);
    } catch (fault) {
      whole = false;
      cegn.tell(wanted.length > 1 && "together" in zone.dataset ? `${fault} No file was added.` : fault);
    }
    if (whole && "together" in zone.dataset) {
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
    const webkitdirectory = Boolean(event.target.closest?.("[data-folder]"));
    const zone = webkitdirectory ? document.querySelector("[data-upload]") : zoneOf(event);
    if (!zone) return;
    const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true, webkitdirectory });
    chooser.onchange = () => sendAll(zone, [...chooser.files].map(withPath));
    chooser.click();
  });

  // A file dropped anywhere counts, or the browser would leave the page to show it.
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const zone = zoneOf(event) ?? document.querySelector("[data-upload]");
    if (!zone) return;
    dropped(event.dataTransfer).then(
      (files) => sendAll(zone, files),
      () => cegn.tell("A file in that folder cannot be opened. No file was added."),
    );
  });
})();
