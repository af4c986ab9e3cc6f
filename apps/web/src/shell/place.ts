// A browser restores the scroll position as soon as the operator goes Back, when a list has not been read yet and the
// page is too short. So the link by which a page was left is noted in that page's history entry, and is looked for.

/** By then the page has loaded, or the operator has stopped expecting it to move. */
const PATIENCE_MS = 10_000;

interface Place {
  href: string;
  /** Where the link was in the window. */
  top: number;
  scrollY: number;
  /** How far the list was scrolled, if it scrolls by itself. */
  listTop?: number;
  /** The address of the same rows, which newer ones cannot push away. */
  pinned?: string;
}

let seeking: AbortController | undefined;

function notePlace({ target }: MouseEvent): void {
  const link = target instanceof Element ? target.closest("a[href^='#/']") : null;
  if (link === null) return;
  const place: Place = {
    href: link.getAttribute("href") ?? "",
    top: link.getBoundingClientRect().top,
    scrollY,
    listTop: link.closest(".scroller")?.scrollTop,
    pinned: link.closest("li")?.closest<HTMLElement>("[data-pinned]")?.dataset.pinned,
  };
  history.replaceState(link.closest("main") === null ? null : { place }, "");
}

/** Returns whether there is no more to do. */
function goTo(place: Place): boolean {
  if (document.querySelector("main [aria-busy=true]") !== null) return false;
  if (place.listTop !== undefined) document.querySelector(".scroller")?.scrollTo(0, place.listTop);
  const links = [...document.querySelectorAll<HTMLElement>(`main a[href="${CSS.escape(place.href)}"]`)];
  // Many rows may link to one thread.
  const distance = (link: Element): number =>
    Math.abs(link.getBoundingClientRect().top + scrollY - place.top - place.scrollY);
  const [link] = links.sort((a, b) => distance(a) - distance(b));
  if (link !== undefined) {
    scrollBy(0, link.getBoundingClientRect().top - place.top);
    link.focus({ preventScroll: true });
  } else if (place.pinned !== undefined && document.querySelector("[data-pinned]") !== null) {
    history.replaceState({ place: { ...place, pinned: undefined } }, "", place.pinned);
    dispatchEvent(new HashChangeEvent("hashchange"));
    return true;
  }
  return link !== undefined;
}

function seekPlace(): void {
  seeking?.abort();
  const place: Place | undefined = history.state?.place;
  if (place === undefined) return;
  const mine = new AbortController();
  seeking = mine;
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => mine.abort(), { signal: mine.signal, passive: true });
  }
  const untilMs = performance.now() + PATIENCE_MS;
  const look = (): void => {
    if (mine.signal.aborted) return;
    if (goTo(place) || performance.now() > untilMs) mine.abort();
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
}

/** Makes Back and Forward return to the link that was followed, with the keyboard's focus on it. */
export function keepPlaces(): void {
  addEventListener("click", notePlace, { capture: true });
  addEventListener("hashchange", seekPlace);
}
