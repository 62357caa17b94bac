// What the player sees and does. Text reaches the page only as text nodes.

const element = name => document.getElementById(name);
const [log, form, input, offers, menu, file, scroller] = ["log", "form", "line", "offers", "menu", "file", "scroller"].map(element);
const TAGS = ["span", "em", "strong", "b", "samp"];
const REFUSALS = { 5: "That save is from another story.", 6: "That save needs a newer version of this page." };
const KEPT = 300, BUNDLE = 100;

// Each entry is a class and a list of runs, each a style and a text.
let entries = [], typed = [], recalled = 0, draft = "";
// Set while the story waits. Calling it goes on.
let goOn = null, isBusy = false;
// A long reply is read from its start.
let replyTop = null;

function make(tag, text, parent) {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text;
  return made;
}

function draw([kind, runs]) {
  // Paragraphs go in bundles, or each new one would make the browser place all the rest again.
  if (!log.lastChild || (kind == "command" && log.lastChild.childElementCount > BUNDLE)) make("div", "", log);
  const paragraph = make("p", "", log.lastChild);
  paragraph.className = kind;
  for (const [style, text] of runs) {
    const run = make(TAGS[style], text, paragraph);
    if (style == 3) Object.assign(run, { role: "heading", ariaLevel: 2 });
    if (style == 4) run.style.setProperty("--columns", Math.max(...text.split("\n").map(row => row.length)));
  }
  return paragraph;
}

function add(kind, runs) {
  entries.push([kind, runs]);
  return draw([kind, runs]);
}

function offer(label, action) {
  make("button", label, offers).onclick = action;
}

async function show(pieces) {
  let runs = [], style = 0;
  const flush = () => {
    const last = runs.at(-1);
    if (last) last[1] = last[1].replace(/\n+$/, "");
    const paragraph = runs.some(run => run[1]) ? add("", runs) : null;
    replyTop ??= paragraph;
    runs = [];
  };
  form.ariaBusy = isBusy = true;
  for (const piece of pieces) {
    const [kind, value] = piece;
    if (!Array.isArray(piece)) {
      for (const letter of piece) {
        const last = runs.at(-1);
        // Outside a picture, an empty line parts two paragraphs.
        if (letter == "\n" && style != 4 && (!last || last[1].endsWith("\n"))) flush();
        else if (last?.[0] == style) last[1] += letter;
        else runs.push([style, letter]);
      }
    } else if (kind == STYLE) {
      style = value;
    } else {
      const isUnread = runs.length > 0;
      flush();
      if (kind != CLEAR || isUnread) await wait(kind == WAIT && value);
      if (kind == CLEAR) clear();
      replyTop = null;
    }
  }
  flush();
  form.ariaBusy = isBusy = false;
  settle();
}

// Waits for the player or, if it is given, for so many milliseconds.
async function wait(milliseconds) {
  offers.replaceChildren();
  await new Promise(resolve => {
    if (milliseconds) setTimeout(resolve, milliseconds);
    else offer("Continue", goOn = resolve);
    replyTop?.scrollIntoView();
  });
  goOn = null;
}

// What is cleared away stays in the text that can be downloaded.
function clear() {
  entries.push(["clear", []]);
  log.replaceChildren();
}

function settle() {
  const hadFocus = offers.contains(document.activeElement);
  element("place").textContent = tell(PLACE);
  element("progress").textContent = tell(PROGRESS);
  offers.replaceChildren();
  for (const move of tell(OFFERS).split("\n").filter(Boolean)) {
    const [command, label] = move.split("\t");
    const words = text => ` ${text.toLowerCase().split(/[^\p{L}\p{N}]+/u).join(" ").trim()} `;
    // A word to type is no secret if the screen shows it.
    const isShown = label != "" || words(log.lastChild?.lastChild.querySelector("samp:last-of-type")?.textContent ?? "").includes(words(command));
    if (isShown) offer(label ? `${command}. ${label}` : command, () => play(command));
  }
  if (hadFocus) (offers.firstChild ?? input).focus();
  replyTop?.scrollIntoView();
  keep();
}

function keep() {
  const kept = { build, entries: entries.slice(-KEPT), typed: typed.slice(-KEPT), save: snapshot() };
  store("place", JSON.stringify({ ...kept, memory: toText(memory()) })) || store("place", JSON.stringify(kept));
}

async function play(command) {
  if (isBusy) return;
  if (command.trim() && command != typed.at(-1)) typed.push(command);
  recalled = typed.length;
  replyTop = add("command", [[0, command]]);
  const [hasQuit, pieces] = ask(PLAY, command.replace(/\p{Cc}/gu, " "));
  await show(pieces);
  if (hasQuit) note("Your place is kept. You can close the page, or play on.");
}

function note(text) {
  (replyTop = add("note", [[0, text]])).scrollIntoView();
}

function begin() {
  clear();
  replyTop = null;
  return show(ask(START, Math.random() * 2 ** 32)[1]);
}

// Gives whether the save could be used.
function load(save) {
  const [verdict, pieces] = restore(save);
  note(verdict ? REFUSALS[verdict] ?? "That is not a save, or it is damaged." : "Restored.");
  if (!verdict) show([...pieces, ...ask(RECAP)[1]]);
  return !verdict;
}

function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

form.onsubmit = event => {
  event.preventDefault();
  if (isBusy) return goOn?.();
  play(input.value);
  input.value = "";
};
input.onkeydown = event => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || event.isComposing) return;
  event.preventDefault();
  if (recalled == typed.length) draft = input.value;
  recalled = Math.max(0, Math.min(typed.length, recalled + step));
  input.value = typed[recalled] ?? draft;
};
onkeydown = event => {
  if (event.key == "Escape") menu.open = false;
  // Typing anywhere is typing a command.
  if (/^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) input.focus();
};
onclick = event => { if (event.target.tagName != "SUMMARY") menu.open = false; };
element("download").onclick = () => download(`${id.slice(0, 50).replace(/[^a-z0-9-]/g, "") || "game"}.save`, toBytes(snapshot()));
element("load").onclick = () => isBusy || file.click();
file.onchange = async () => {
  load(toText(new Uint8Array(await file.files[0].slice(0, 2 ** 24).arrayBuffer())));
  file.value = "";
};
element("transcript").onclick = () => {
  const lines = entries.map(([kind, runs]) => (kind == "command" ? "> " : "") + runs.map(run => run[1]).join(""));
  download(`${id}.txt`, lines.filter(Boolean).join("\n\n") + "\n");
};
element("afresh").onclick = () => !isBusy && confirm("Start again from the beginning? Named saves are kept.") && begin();

document.title = title;
ask(START, Math.random() * 2 ** 32);
element("download").hidden = element("load").hidden = !snapshot();
const kept = attempt(() => JSON.parse(stored("place")));
if (kept) {
  ({ entries, typed } = kept);
  recalled = typed.length;
  entries.slice(entries.findLastIndex(entry => entry[0] == "clear") + 1).forEach(draw);
}
if (kept?.build == build && kept.memory) {
  memory().set(toBytes(kept.memory));
  settle();
  scroller.scrollTop = scroller.scrollHeight;
} else if (!kept?.save || !load(kept.save)) {
  begin();
}
if (matchMedia("(pointer: fine)").matches) input.focus();
