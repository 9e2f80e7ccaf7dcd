// Users' text reaches the page only as text nodes.
const $ = selector => document.querySelector(selector);
const EXAMPLE = `>MYC_promoter_Pu27\nTGGGGAGGGTGGGGAGGGTGGGGAAGG\n>human_telomere\n${"TTAGGG".repeat(4)}TT\n`;
const MOST_RECORDS = 50, MOST_LETTERS = 2000;
let scanned, latest = 0;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

async function post(path, body, query) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, {method: "POST", body});
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

// Shows a task's error. The task can ask whether a later one has overtaken it.
async function attempt(task) {
  const mine = ++latest;
  $("#error").textContent = "";
  try {
    await task(() => mine === latest);
  } catch (error) {
    if (mine === latest) $("#error").textContent = error.message;
  }
}

const side = motif => motif.strand === "+" ? "plus" : "minus";

function withTracts(letters, motif, base) {
  const shortest = ["bulged", "two_tetrad"].includes(motif.motif) ? 2 : 3;
  const parts = letters.split(new RegExp(`(${base}{${shortest},})`));
  return parts.map((part, i) => i % 2 ? element("b", "", part) : part);
}

function drawRecord(record, motifs) {
  const map = element("div", "map"), letters = element("div", "letters");
  let done = 0;
  for (const motif of motifs) {
    const box = element("span", side(motif));
    box.style.left = `${100 * motif.start / record.length}%`;
    box.style.width = `${100 * (motif.end - motif.start) / record.length}%`;
    box.title = motif.name;
    box.onclick = () => choose(motif);
    map.append(box);
    if (record.sequence && motif.end > done) {
      const own = record.sequence.slice(Math.max(motif.start, done), motif.end);
      const marked = withTracts(own, motif, motif.strand === "+" ? "G" : "C");
      letters.append(record.sequence.slice(done, motif.start), element("span", side(motif), ...marked));
      done = motif.end;
    }
  }
  letters.append(record.sequence?.slice(done) ?? "");
  const title = element("div", "", element("b", "", record.name), ` ${record.length.toLocaleString("en")} nt`);
  return element("section", "", title, map, letters);
}

function drawRow(motif) {
  const cells = [...document.querySelectorAll("th")].map(({dataset}) => {
    const value = motif[dataset.column] ?? "NA";
    return element("td", "", value.toFixed?.(dataset.decimals) ?? value.slice(0, MOST_LETTERS));
  });
  motif.row = element("tr", "", ...cells);
  motif.row.tabIndex = 0;
  motif.row.onclick = () => choose(motif);
  motif.row.onkeydown = event => { if (event.key === "Enter") choose(motif); };
  return motif.row;
}

function choose(motif) {
  $("[aria-current]")?.removeAttribute("aria-current");
  motif.row.ariaCurrent = "true";
  const sequence = motif.sequence.slice(0, MOST_LETTERS), more = sequence === motif.sequence ? "" : "…";
  const [low, high] = [-1.96, 1.96].map(z => (motif.tm_c + z * motif.tm_sd_c).toFixed(0));
  $("#chosen div").replaceChildren(
    element("p", "", `${motif.name} (${motif.motif})`),
    element("p", "letters", "5′-", ...withTracts(sequence, motif, "G"), more, "-3′"),
    element("p", "", element("b", "", `Tm ${motif.tm_c.toFixed(1)} °C`), ` in ${scanned.buffer} (95% interval ${low} to ${high})`),
    element("p", "", `Probability that G4-seq detects it: ${motif.p_g4.toFixed(2)}`),
    element("p", "note", motif.flags === "." ? "" : `Flags: ${motif.flags.replaceAll(",", ", ")}`),
  );
  $("#chosen img").removeAttribute("src");
  return attempt(async current => {
    const {plot} = await (await post("api/tm", sequence, scanned.query)).json();
    if (plot && current()) $("#chosen img").src = plot;
  });
}

function show({summary: {counts}, records, motifs}) {
  const [n, likely, bases] = [counts.motifs, counts.likely_g4, counts.bases].map(x => x.toLocaleString("en"));
  const cut = motifs.length < counts.motifs ? ` The ${motifs.length} best are shown; downloads have all.` : "";
  $("#status").textContent = `Motifs: ${n} in ${bases} bases. Likely G4s: ${likely}.${cut}`;
  $("#results").hidden = false;
  $("#found").hidden = !motifs.length;
  $("[aria-sort]")?.removeAttribute("aria-sort");
  $("tbody").replaceChildren(...motifs.map(drawRow));
  const drawn = records.slice(0, MOST_RECORDS).map(r => drawRecord(r, motifs.filter(m => m.chrom === r.name)));
  $("#records").replaceChildren(...drawn, records.length > drawn.length ? "The table has the other records." : "");
  if (motifs.length) choose(motifs[0]);
}

$("form").onsubmit = event => {
  event.preventDefault();
  const body = $("#file").files[0] ?? new Blob([$("#text").value]);
  const query = Object.fromEntries(new FormData($("form")));
  $("#results").hidden = true;
  $("#status").textContent = "Searching…";
  attempt(async current => {
    try {
      if (body.size > $("form").dataset.maxUpload) throw new Error("the input is too large for this page; use the command line");
      const answer = await (await post("api/scan", body, query)).json();
      if (!current()) return;
      scanned = {body, query, buffer: answer.buffer};
      show(answer);
    } catch (error) {
      if (current()) $("#status").textContent = "";
      throw error;
    }
  });
};

// The input is whichever was given last: the text or the file.
$("#text").oninput = () => $("#file").value = "";
$("#file").onchange = () => $("#text").value = "";
$("#example").onclick = () => {
  $("#text").value = EXAMPLE;
  $("#text").oninput();
  $("form").requestSubmit();
};
document.ondragover = event => event.preventDefault();
document.ondrop = event => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  $("#file").files = event.dataTransfer.files;
  $("#file").onchange();
  $("form").requestSubmit();
};

for (const button of document.querySelectorAll("[data-format]")) button.onclick = () => attempt(async () => {
  const response = await post("api/scan", scanned.body, {...scanned.query, format: button.dataset.format});
  const link = element("a", "");
  link.download = response.headers.get("Content-Disposition").split("=").pop();
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
});
