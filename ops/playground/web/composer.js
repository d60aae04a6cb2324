// The message box. It holds plain text, so typing and pasting are the same. The server reads it.
import { $, TOO_LARGE, ask, make, packed, tooLarge } from "./socket.js";

const box = $("box"), list = $("offer-list");
const drafts = new Map(); // by person and place
let place, act;
let upload = null;
let editing = null; // { id, draft }: the message, and what the box held before
let offered = { offers: [] };
let picked = -1; // with the arrow keys
let asking = null;
let held = null; // keys

const isCommand = () => !editing && box.value.trimStart().startsWith("/");

export function setUp(acting) {
  act = acting;
}

export function moveTo(key) {
  if (key === place) return;
  if (place) {
    stopEditing();
    drafts.set(place, { text: box.value, upload });
    upload = drafts.get(key)?.upload ?? null;
    type(drafts.get(key)?.text ?? "");
  }
  place = key;
}

export function type(text) {
  box.value = text;
  changed();
}

export function edit(article) {
  editing = { id: article.dataset.id, draft: editing?.draft ?? box.value };
  type(article.dataset.own);
  box.focus();
}

function stopEditing() {
  if (!editing) return;
  const { draft } = editing;
  editing = null;
  type(draft);
}

function changed() {
  box.style.height = 0;
  box.style.height = `${box.scrollHeight}px`;
  $("note").hidden = !editing && !upload;
  $("note").textContent = editing ? "Editing your message · Cancel" : `📄 ${upload?.[0]} · Remove`;
  picked = -1;
  if (isCommand()) asking ??= refresh().finally(() => (asking = null));
  else $("offers").hidden = true;
}

// One request at a time: quick typing skips the texts in between.
async function refresh() {
  let text;
  do {
    text = box.value;
    const { trouble = "", hint = trouble, offers = [] } = await ask({ do: "offer", text });
    offered = { hint, offers };
  } while (isCommand() && text !== box.value);
  $("hint").textContent = offered.hint;
  list.replaceChildren(...offered.offers.map((offer, number) => make(
    "div", { role: "option", id: `offer-${number}`, onclick: () => take(offer) },
    offer.label, make("small", {}, offer.detail),
  )));
  $("offers").hidden = !isCommand() || document.activeElement !== box;
  highlight(-1);
}

function highlight(number) {
  picked = number;
  [...list.children].forEach((item, at) => (item.ariaSelected = at === number));
  list.children[Math.max(number, 0)]?.scrollIntoView({ block: "nearest" });
  box.setAttribute("aria-activedescendant", list.children[number]?.id ?? "");
}

function take(offer) {
  $("trouble").textContent = "";
  if (offer.text === null) $("upload").click();
  else type(offer.text);
}

// Tab may come before the suggestions do. The keys that follow it wait their turn.
async function complete() {
  held = ["Tab"];
  for (const key of held) {
    if (key === "Tab") {
      await asking;
      if (isCommand() && offered.offers.length) take(offered.offers[Math.max(picked, 0)]);
    } else if (key === "Enter") send();
    else type(key === "Backspace" ? box.value.slice(0, -1) : box.value + key);
  }
  held = null;
}

async function send() {
  const text = box.value, sent = upload, from = place;
  if (editing) {
    const request = text.trim() ? { do: "edit", text } : { do: "delete" };
    if (!(await act({ ...request, target: editing.id })).trouble) stopEditing();
    return;
  }
  if (!text.trim() && !sent) return;
  upload = null;
  type("");
  const answer = await act({ do: "send", text, files: sent ? { "": [sent] } : {} });
  if (!answer.trouble && !answer.text) return;
  if (from !== place) return drafts.set(from, { text, upload: sent });
  upload ??= sent;
  type((answer.text ?? text) + box.value);
}

async function attach(file) {
  $("trouble").textContent = tooLarge([file]) ? TOO_LARGE : "";
  if (tooLarge([file])) return;
  upload = await packed(file);
  box.focus();
  changed();
}

box.oninput = () => {
  $("trouble").textContent = "";
  changed();
};
box.onfocus = changed;
box.onblur = () => ($("offers").hidden = true);
box.onpaste = ({ clipboardData: { files } }) => void (files.length && attach(files[0]));
box.onkeydown = (event) => {
  const { key, shiftKey, ctrlKey, metaKey, isComposing } = event;
  const count = $("offers").hidden ? 0 : list.children.length;
  const own = [...document.querySelectorAll("[data-own]")].at(-1);
  if (held && !ctrlKey && !metaKey && /^(.|Tab|Enter|Backspace)$/u.test(key)) held.push(key);
  else if (shiftKey || isComposing) return;
  else if (key === "Enter") count && picked >= 0 ? take(offered.offers[picked]) : send();
  else if (key === "Tab" && (count || asking)) complete();
  else if (key === "ArrowDown" && count) highlight((picked + 1) % count);
  else if (key === "ArrowUp" && count) highlight((Math.max(picked, 0) + count - 1) % count);
  else if (key === "ArrowUp" && !box.value && own) edit(own);
  else if (key === "Escape") editing ? stopEditing() : ($("offers").hidden = true);
  else return;
  event.preventDefault();
};
$("offers").onmousedown = $("send").onmousedown = (event) => event.preventDefault(); // the box keeps the focus
$("send").onclick = send;
$("attach").onclick = () => $("upload").click();
$("upload").onchange = async ({ target }) => {
  if (target.files.length) await attach(target.files[0]);
  target.value = "";
};
$("note").onclick = () => {
  if (editing) return stopEditing();
  upload = null;
  changed();
};
// As in Discord, typing anywhere types in the box.
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  const types = ctrlKey || metaKey ? key === "v" : key.length === 1 && key !== " ";
  if (types && !target.closest("dialog[open]")) box.focus();
});
