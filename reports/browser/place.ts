// Where the reader is on the page: what is scrolled to, what is open, and how far long lists were continued.
import { elements } from './dom.ts';

export interface ReadingPlace {
  scroll: number;
  /** For each <details> of the page, whether it is open. */
  folds: boolean[];
  /** The buttons that continued a list, in the order of their clicks. Each is its index among those of the moment. */
  continued: number[];
  /** The index of the link that has the keyboard. */
  link: number;
}

const CONTINUES = '[data-continues]';

let continued: number[] = [];

// It runs first, since the click takes the button away.
document.addEventListener(
  'click',
  ({ target }) => {
    const button = (target as Element).closest<HTMLElement>(CONTINUES);
    if (button) continued.push(elements(CONTINUES).indexOf(button));
  },
  { capture: true },
);

/** For when the lists have been drawn anew. */
export function forgetContinued(): void {
  continued = [];
}

export const currentPlace = (): ReadingPlace => ({
  scroll: window.scrollY,
  folds: elements<HTMLDetailsElement>('details').map(({ open }) => open),
  continued,
  link: elements('a').indexOf(document.activeElement as HTMLElement),
});

/** The lists must have just been drawn. */
export function returnTo(place: ReadingPlace): void {
  for (const index of place.continued) elements(CONTINUES)[index]?.click();
  const folds = elements<HTMLDetailsElement>('details');
  // A later run may have written another page to this address.
  if (folds.length !== place.folds.length) return;
  for (const [index, fold] of folds.entries()) fold.open = Boolean(place.folds[index]);
  elements('a')[place.link]?.focus({ preventScroll: true });
  window.scrollTo(0, place.scroll);
}

export function reveal(target: HTMLElement): void {
  for (let fold = target.closest('details'); fold; fold = fold.parentElement?.closest('details') ?? null)
    fold.open = true;
  target.scrollIntoView();
  (target.querySelector<HTMLElement>(':scope > summary') ?? target).focus({ preventScroll: true });
}
