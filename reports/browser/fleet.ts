// The fleet page's script: it says when a table has more than is in sight, and keeps the reader's place for Back.
import { elements, onClick } from './dom.ts';

interface FleetPlace {
  link: number;
  scroll: number;
  tables: [left: number, top: number][];
}

const scrollers = elements('.scroller');

function showCue(scroller: HTMLElement): void {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = scroller;
  const sides = [
    scrollTop + clientHeight < scrollHeight - 1 && 'rows below ↓',
    scrollLeft + clientWidth < scrollWidth - 1 && 'columns to the right →',
  ].filter(Boolean);
  (scroller.nextElementSibling as HTMLElement).textContent = sides.length > 0 ? `More ${sides.join(' and ')}` : '';
}

for (const scroller of scrollers) {
  scroller.addEventListener('scroll', () => showCue(scroller));
  new ResizeObserver(() => {
    // The headings stay in sight, and must not cover what has the keyboard.
    scroller.style.scrollPaddingTop = `${scroller.querySelector('thead')?.offsetHeight}px`;
    scroller.style.scrollPaddingLeft = `${scroller.querySelector<HTMLElement>('.matrix tbody th')?.offsetWidth ?? 0}px`;
    showCue(scroller);
  }).observe(scroller);
}

onClick('.scroller a', (link) => {
  const tables = scrollers.map(({ scrollLeft, scrollTop }): [number, number] => [scrollLeft, scrollTop]);
  history.replaceState({ link: elements('a').indexOf(link), scroll: window.scrollY, tables } satisfies FleetPlace, '');
});

window.addEventListener('pageshow', () => {
  const place = history.state as FleetPlace | null;
  if (!place) return;
  elements('a')[place.link]?.focus({ preventScroll: true });
  for (const [index, [left, top]] of place.tables.entries()) scrollers[index]?.scrollTo(left, top);
  window.scrollTo(0, place.scroll);
});
