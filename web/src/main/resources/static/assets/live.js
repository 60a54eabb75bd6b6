// A live page fetches itself again and swaps in its regions. This keeps that quiet, and says when it fails.

// Leave an unchanged region alone, so that selected text and open details stay as they are.
const markup = (element) => element.outerHTML.replaceAll(' open=""', "");
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  detail.shouldSwap = markup(detail.fragment.firstElementChild) !== markup(detail.target);
});

// Polling carries on through failures, so the page recovers by itself once the server is back.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("offline").hidden = detail.xhr.status > 0 && detail.xhr.status < 500;
});
