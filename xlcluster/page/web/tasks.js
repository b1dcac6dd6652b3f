// The queue of tasks for Python, with their progress.

const QUIET_MILLISECONDS = 400; // before progress is shown

// The runtime's files follow this script in the document, so the first task waits for them.
let queue = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
let waiting = []; // the activities that have not begun

// Each task sees what those before it did. `onFailure` takes the error, and words for it.
function enqueue(activity, onFailure, work) {
  const ticket = { activity };
  waiting.push(ticket);
  document.body.dataset.state = "working";
  queue = queue.then(async () => {
    if (!waiting.includes(ticket)) return;
    waiting.shift();
    const timer = setTimeout(() => (byId("busy").hidden = false), QUIET_MILLISECONDS);
    let failure = "cannot_start";
    try {
      byId("progress").removeAttribute("value");
      show("activity", say("activities.starting"));
      await python.started();
      failure = "failed";
      show("activity", say(`activities.${activity}`));
      await work();
    } catch (error) {
      onFailure(error, say(failure));
    }
    clearTimeout(timer);
    if (waiting.length > 0) return;
    byId("busy").hidden = true;
    document.body.dataset.state = "ready";
  });
}

const isWaiting = (activity) => waiting.some((ticket) => ticket.activity === activity);

function cancelTasks() {
  waiting = [];
  python.stop(new Cancelled());
}
