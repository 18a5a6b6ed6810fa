// Trades the token for a cookie, and then loads the page that was asked for. It must import nothing: all else is guarded.

const refusal = document.querySelector("[role=alert]");

/** Basic authentication, since a bearer's header cannot hold every character. */
function authorization(token) {
  return `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`:${token.trim()}`)))}`;
}

async function signIn(event) {
  event.preventDefault();
  const headers = { Authorization: authorization(event.target.token.value), "X-Requested-With": "irmill" };
  // The origin holds no user name or password, which fetch would refuse.
  const response = await fetch(`${location.origin}/session`, { method: "POST", headers }).catch(() => null);
  if (response?.ok) {
    location.reload();
    return;
  }
  refusal.textContent = response?.status === 401 ? "That is not this server's token." : "The service does not answer.";
  refusal.hidden = false;
}

document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
document.querySelector("form").addEventListener("submit", signIn);
