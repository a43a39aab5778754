// Opens and closes many <details> at once: on request, and for paper, where nobody can.
import { elements, onClick } from './dom.ts';

// Each continued list adds up to 200 findings. The others keep their line that says how many more there are.
const MOST_CONTINUED = 25;

export function connectFolds(openedForPrint: string): void {
  onClick('[data-folds]', (button) => {
    const { dataset } = button;
    for (const group of elements<HTMLDetailsElement>('#results .group')) group.open = dataset.folds === 'open';
    if (dataset.folds !== 'open') return;
    const { scrollY } = window;
    for (const more of elements('#results .group .more.findings > button').slice(0, MOST_CONTINUED)) more.click();
    button.focus({ preventScroll: true });
    window.scrollTo(0, scrollY);
  });

  let closed: HTMLDetailsElement[] = [];
  window.addEventListener('beforeprint', () => {
    closed = elements<HTMLDetailsElement>(openedForPrint).filter((fold) => !fold.open);
    for (const fold of closed) fold.open = true;
  });
  window.addEventListener('afterprint', () => {
    for (const fold of closed) fold.open = false;
  });
}
