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

  const relative = new Intl.RelativeTimeFormat("en-US");
  setInterval(() => {
    for (const time of document.querySelectorAll(".message-content time")) {
      const seconds = Math.round((Date.parse(time.dateTime) - Date.now()) / 1000);
      if (Math.abs(seconds) < 120 && /^in |ago$|^now$/.test(time.textContent)) {
        time.textContent = relative.format(seconds, "second");
      }
    }
  }, 500);
}
