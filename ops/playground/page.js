// Follows simcord's own script: one button for each person, and countdowns that count.
{
  document.title = "Dreamtable playground";
  document.querySelector(".preview-brand strong").textContent = "Dreamtable";
  document.querySelector(".preview-brand small").textContent = "on SimCord, a simulated Discord";

  const picker = document.getElementById("viewer-picker");
  const people = Object.assign(document.createElement("div"), { id: "people", role: "group" });
  people.ariaLabel = "Play as";
  people.append("Play as");
  picker.closest("label").after(people);

  const buttons = new Map();
  new MutationObserver(() => {
    for (const { value, text } of picker.options) {
      if (!buttons.has(value)) {
        const button = document.createElement("button");
        button.textContent = text === "Gil" ? "Gil (GM)" : text;
        button.onclick = () => {
          picker.value = value;
          picker.dispatchEvent(new Event("change"));
        };
        buttons.set(value, people.appendChild(button));
      }
      buttons.get(value).ariaPressed = String(value === picker.value);
    }
  }).observe(picker, { childList: true });

  // A message that was edited in place is read from its top, and its new buttons come into view.
  let pressed = null;
  document.addEventListener("click", ({ target }) => {
    const message = target.closest(".component-button, [role=option]")?.closest("article");
    if (message) pressed = { message, text: message.textContent, shown: simcordPreview.targetId };
    else if (!target.closest("#modal-root")) pressed = null;
  }, true);
  const timeline = document.getElementById("channel-timeline");
  new MutationObserver(() => {
    const { ready, targetId } = simcordPreview;
    if (!ready || !pressed || pressed.message.textContent === pressed.text) return;
    const tall = pressed.message.offsetHeight > timeline.clientHeight;
    if (targetId === pressed.shown) pressed.message.scrollIntoView({ block: tall ? "start" : "nearest" });
    pressed = null;
  }).observe(document.getElementById("preview-shell"), { attributeFilter: ["aria-busy", "aria-disabled"], subtree: true });

  // As in Discord, a space after a command's whole name picks it. Otherwise it is sent as chat.
  document.addEventListener("keydown", (event) => {
    if (event.key !== " " || event.target.id !== "channel-composer-input") return;
    const titles = [...document.querySelectorAll(".command-entry-title")];
    const typed = titles.find((title) => title.textContent.split("+")[0] === event.target.value);
    if (typed) {
      event.preventDefault();
      typed.click();
    }
  }, true);

  // The status line reports every success, in a developer's words. Only trouble is worth showing.
  const status = document.getElementById("action-status");
  new MutationObserver(() => {
    const trouble = /not completed|uncertain|interrupted|unavailable|ended/.test(status.textContent);
    status.classList.toggle("trouble", trouble);
  }).observe(status, { childList: true });

  const relative = new Intl.RelativeTimeFormat("en-US");
  setInterval(() => {
    for (const time of document.querySelectorAll(".message-content time")) {
      const seconds = Math.round((Date.parse(time.dateTime) - Date.now()) / 1000);
      if (Math.abs(seconds) < 60 && /^in |ago$|^now$/.test(time.textContent)) {
        time.textContent = relative.format(seconds, "second");
      }
    }
  }, 500);
}
