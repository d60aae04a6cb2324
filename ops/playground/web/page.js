// Shows the server's views, and sends it what is pressed. The address says who and where you are.
import * as composer from "./composer.js";
import { openForm, openMenu } from "./dialogs.js";
import { $, ask, make, socket } from "./socket.js";
import { showTimes } from "./times.js";

const EMOJI = ["✅", "❌", "👍", "❤️"];
const messages = $("messages");
const articles = new Map();
let view = null;
let opener; // the message whose button opened the form
let following = true; // at the bottom, where new messages come

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return ""; // a mistyped address leads to the first person or place
  }
}

const look = () => {
  const [name, text] = location.hash.slice(1).split("/").map(decoded);
  ask({ do: "look", name, text });
};

function go(person, place) {
  history.pushState(null, "", `#${person}/${encodeURIComponent(place)}`);
  look();
}

async function act(request) {
  const before = view;
  $("trouble").textContent = "";
  const answer = await ask(request);
  if (request.do !== "submit") $("trouble").textContent = answer.trouble ?? "";
  if (answer.form) {
    opener = request.target;
    openForm(answer.form, view.person, act);
  } else if (!answer.trouble) reveal(before, request.do === "submit" ? opener : request.target);
  return answer;
}

// After your own deed, its answer comes into view: what is new, or else what you pressed.
function reveal(before, pressed) {
  const added = view.order.filter((id) => !before.order.includes(id));
  if (added.length) showPins(false);
  const article = articles.get(added.at(-1) ?? pressed);
  article?.scrollIntoView({ block: article.offsetHeight > messages.clientHeight ? "start" : "nearest" });
  noteScroll();
}

function showPins(on) {
  $("pins").ariaPressed = messages.classList.toggle("pins", on);
}

function showButtons(group, items, current, label, onclick) {
  items.forEach((item, place) => {
    const button = group.children[place] ?? group.appendChild(make("button", {}, make("span", {}), make("span", { className: "badge" })));
    Object.assign(button, { ariaPressed: item.name === current, className: item.unread ? "unread" : "", onclick: () => onclick(item) });
    Object.assign(button.dataset, { name: item.name, id: item.id });
    button.firstChild.textContent = label(item);
    Object.assign(button.lastChild, { textContent: item.alerts || "", hidden: !item.alerts, title: "unread" });
  });
}

function showMessages() {
  for (const [id, article] of articles) {
    if (!view.order.includes(id)) article.remove(), articles.delete(id);
  }
  for (const [id, html] of Object.entries(view.changed)) {
    const article = make("div", { innerHTML: html }).firstElementChild, old = articles.get(id);
    const focused = old ? [...old.querySelectorAll("button")].find((button) => button === document.activeElement) : null;
    showTimes(article);
    old ? old.replaceWith(article) : messages.append(article);
    articles.set(id, article);
    if (focused) {
      const same = [...article.querySelectorAll("button")].find((button) => button.textContent === focused.textContent);
      (same ?? article).focus({ preventScroll: true });
    }
  }
}

socket.addEventListener("view", ({ detail }) => {
  const moved = detail.person !== view?.person || detail.place !== view?.place;
  view = detail;
  if (moved) {
    articles.clear();
    messages.replaceChildren();
    showPins(false);
    $("trouble").textContent = "";
    following = true;
  }
  const title = ({ kind, name }) => ({ dm: `💬 ${view.person}'s DMs`, thread: `🧵 ${name}`, channel: `# ${name}` })[kind];
  showButtons($("people"), view.people, view.person, ({ name }) => (name === "Gil" ? "Gil (GM)" : name), ({ name }) => go(name, view.place));
  showButtons($("places"), view.places, view.place, title, ({ name }) => go(view.person, name));
  composer.moveTo(`${view.person}/${view.place}`);
  document.title = `${view.person} · Dreamtable playground`;
  showMessages();
  follow();
});

const follow = () => following && (messages.scrollTop = messages.scrollHeight);
const noteScroll = () => (following = messages.scrollHeight - messages.scrollTop - messages.clientHeight < 40);
messages.onscroll = noteScroll;
new ResizeObserver(follow).observe(messages);

const offer = (anchor, options) => openMenu(anchor, options, ([option]) => option.run());
const apps = (kind, target) => view.apps[kind].map((name) => ({ label: name, description: "App", run: () => act({ do: "app", name, target }) }));

function messageMenu(article, anchor) {
  const target = article.dataset.id;
  const own = [
    { label: "Edit message", run: () => composer.edit(article) },
    { label: "Delete message", run: () => act({ do: "delete", target }) },
  ];
  offer(anchor, [
    ...("own" in article.dataset ? own : []),
    ...apps("message", target),
    ...EMOJI.map((name) => ({ label: `React with ${name}`, run: () => act({ do: "react", name, target }) })),
  ]);
}

messages.onclick = (event) => {
  const article = event.target.closest(".message");
  const control = event.target.closest("button, [data-user], [data-place], [data-type]");
  if (!article || !control) return;
  const { press, menu, react, user, place, type, options, least, most } = control.dataset;
  const target = article.dataset.id;
  if (press) act({ do: "press", name: press, target });
  else if (react) act({ do: "react", name: react, target });
  else if (menu) {
    const choose = (picked) => act({ do: "choose", name: menu, target, values: { [menu]: picked.map(({ value }) => value) } });
    openMenu(control, JSON.parse(options), choose, { least: +least, most: +most });
  } else if (user) offer(control, apps("user", user));
  else if (place) go(view.person, view.places.find(({ id }) => id === place)?.name ?? view.place);
  else if (type) $("box").focus(), composer.type(type);
  else if ("dismiss" in control.dataset) act({ do: "dismiss", target });
  else messageMenu(article, control);
};

document.oncontextmenu = (event) => {
  const person = event.target.closest("[data-user], #people button");
  const more = event.target.closest(".message")?.querySelector(".more");
  if (person) offer(person, apps("user", person.dataset.user ?? person.dataset.id));
  else if (more && !event.target.closest("a, img") && getSelection().isCollapsed) messageMenu(more.closest(".message"), event.target);
  else return;
  event.preventDefault();
};

$("pins").onclick = () => {
  showPins(!messages.classList.contains("pins"));
  messages.scrollTop = messages.scrollHeight;
};
composer.setUp(act);
socket.onopen = onpopstate = look;
setInterval(() => showTimes(document), 500);
