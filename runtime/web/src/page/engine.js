// The page's side of the wasm module, which `module.rs` describes.

const [START, PLAY, PLACE, PROGRESS, OFFERS, SAVE, RESTORE, RECAP] = Array(8).keys();
const [STYLE, PAUSE, WAIT, CLEAR] = Array(4).keys();
const encoder = new TextEncoder(), decoder = new TextDecoder();
const toText = bytes => Array.from(bytes, byte => String.fromCharCode(byte)).join("");
const toBytes = text => Uint8Array.from(text, letter => letter.charCodeAt(0));

const code = document.getElementById("module").textContent;
const inflated = new Blob([toBytes(atob(code))]).stream().pipeThrough(new DecompressionStream("deflate"));
const compiled = await WebAssembly.compile(await new Response(inflated).arrayBuffer());
const [id, title] = decoder.decode(WebAssembly.Module.customSections(compiled, "talekiln")[0]).split("\n");
// A snapshot of memory suits only the build that took it.
const build = toBytes(code).reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 0);

// Without storage, the story still plays, and saving says that it failed.
const prefix = `talekiln/${id}/`;
const attempt = work => { try { return work(); } catch { return null; } };
const stored = key => attempt(() => localStorage.getItem(prefix + key));
const store = (key, text) => attempt(() => !localStorage.setItem(prefix + key, text));

// A save with no name is on its way between the engine and this page.
let inHand = "", saveName, saveBytes, output;
const view = (start, length) => new Uint8Array(engine.memory.buffer, start, length);
const textAt = (start, length) => toText(view(start, length));
const engine = new WebAssembly.Instance(compiled, { page: {
  write: (start, length) => { output.push(decoder.decode(view(start, length))); },
  event: (kind, value) => { output.push([kind, value]); },
  transcribe: () => false,
  begin: (start, length) => { saveName = textAt(start, length); saveBytes = ""; },
  append: (start, length) => { saveBytes += textAt(start, length); },
  commit: () => saveName ? store("save/" + saveName, saveBytes) : !!(inHand = saveBytes),
  open: (start, length) => (saveBytes = length ? stored("save/" + textAt(start, length)) : inHand)?.length ?? -1,
  read_at: (offset, start, length) => {
    view(start, length).set(toBytes(saveBytes.slice(offset, offset + length)));
    return offset + length <= saveBytes.length;
  },
  name_after: (start, length, into) => {
    const folder = prefix + "save/", keys = attempt(() => Object.keys(localStorage)) ?? [];
    const name = keys.sort().find(key => key.startsWith(folder) && key > folder + textAt(start, length))?.slice(folder.length, folder.length + 60);
    if (name) view(into, 60).set(toBytes(name));
    return name?.length ?? -1;
  },
} }).exports;

const size = 2 * engine.cells();
const line = engine.memory.grow(Math.ceil((256 + size) / 65536)) * 65536;
const memory = () => view(line + 256, size);

// Gives the engine's answer, and the texts and events that it put out.
function ask(request, given = "") {
  const bytes = encoder.encode(given).slice(0, 256);
  view(line, 256).set(bytes);
  output = [];
  return [engine.answer(line + 256, request, line, request == START ? given : bytes.length), output];
}
const tell = request => ask(request)[1].filter(piece => !Array.isArray(piece)).join("");
const snapshot = () => ask(SAVE)[0] ? inHand : null;
function restore(save) {
  inHand = save;
  return ask(RESTORE);
}
