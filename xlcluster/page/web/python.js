// The page's end of worker.js. It takes one task at a time.

class Cancelled extends Error {}

const python = {
  worker: null,
  ready: null,
  current: null,

  start() {
    const source = JSON.parse(byId("worker").textContent);
    // A page that was opened from disk may not start a module worker from a blob: address.
    this.worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
    this.worker.onmessage = ({ data }) => {
      if (data.news) this.current.onNews(data.news);
      else if (data.answer) this.current.resolve(data.answer);
      else this.stop(new Error(data.failure));
    };
    this.worker.onerror = (event) => this.stop(new Error(event.message));
    const embedded = [...document.querySelectorAll("[data-file]")];
    this.ready = this.send(Object.fromEntries(embedded.map((file) => [file.dataset.file, file.textContent])));
  },

  // After a cancellation or a crash, the next task starts a new interpreter.
  started() {
    if (!this.worker) this.start();
    return this.ready;
  },

  send(message, onNews) {
    return new Promise((resolve, reject) => {
      this.current = { resolve, reject, onNews };
      this.worker.postMessage(message);
    });
  },

  stop(reason) {
    this.worker?.terminate();
    this.worker = null;
    this.current?.reject(reason);
  },
};
