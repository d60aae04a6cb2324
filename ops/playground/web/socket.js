// The line to the server, and the few helpers that every part of the page uses.
export const $ = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const CLOSED = "The playground has stopped. Run dreamtable try to open a new one.";
const LARGEST_UPLOAD = 10 * 2 ** 20;
const LARGEST_REQUEST = 16 * 2 ** 20; // the server hangs up on more
export const TOO_LARGE = "Discord takes files of up to 10 MiB.";

export const socket = new WebSocket(`ws://${location.host}/socket`);
const waiting = [];

// Answers come in the order of the requests.
export function ask(request) {
  if (socket.readyState !== WebSocket.OPEN) return Promise.resolve({ trouble: CLOSED });
  const frame = JSON.stringify(request);
  if (new Blob([frame]).size >= LARGEST_REQUEST) return Promise.resolve({ trouble: "That is too much to send at once." });
  socket.send(frame);
  document.body.ariaBusy = true;
  return new Promise((resolve) => waiting.push(resolve));
}

socket.onmessage = ({ data }) => {
  const { view, answer, trouble } = JSON.parse(data);
  if (trouble) return ($("trouble").textContent = trouble);
  if (view) return socket.dispatchEvent(new CustomEvent("view", { detail: view }));
  waiting.shift()(answer);
  document.body.ariaBusy = waiting.length > 0;
};

socket.onclose = () => {
  for (const resolve of waiting.splice(0)) resolve({ trouble: CLOSED });
  $("trouble").textContent = CLOSED;
};

export const tooLarge = (files) => files.reduce((sum, file) => sum + file.size, 0) > LARGEST_UPLOAD;

// A file as the server takes it: its name, and its bytes in base64.
export function packed(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve([file.name, reader.result.split(",")[1] ?? ""]);
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}
