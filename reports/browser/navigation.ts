// Keeps the filters in the address and the reader's place in the history, so that links, Back and reload all hold.
// An address is the filters, with `check=ID` for a check or `at=ID` for any other part of the page.
import { suggestion } from '../../lib/support/text.ts';
import { addressOf } from '../html/address.ts';
import { element, elements } from './dom.ts';
import { type Choices, nameFilters, onChoice, readChoices, setChoices } from './filters.ts';
import { currentPlace, forgetContinued, type ReadingPlace, returnTo, reveal } from './place.ts';

// Browsers refuse to change the history many times a second.
const REMEMBERING_PAUSE = 350;

interface Page {
  /** Draws the page for these filters. */
  show(choices: Choices): void;
  /** "This report" */
  name: string;
  checkIds: string[];
}

/** Without the script, a link to a section is its plain anchor. */
function wantedIn(hash: string): URLSearchParams {
  const address = hash.slice(1);
  return new URLSearchParams(address && !address.includes('=') ? { at: address } : address);
}

export function connectNavigation({ show, name, checkIds }: Page): void {
  const sectionLinks = elements<HTMLAnchorElement>('a[href^="#"]:not([href*="="])').map((link) => ({
    link,
    at: link.hash.slice(1),
  }));
  const lost = element('#lost');
  let drawn: string | undefined;

  function draw(): void {
    const choices = readChoices();
    drawn = addressOf(choices);
    nameFilters(choices);
    for (const { link, at } of sectionLinks) link.href = addressOf({ ...choices, at });
    forgetContinued();
    show(choices);
  }

  function targetOf(wanted: URLSearchParams): HTMLElement | undefined {
    const [check, at] = [wanted.get('check'), wanted.get('at')];
    const target = document.getElementById(check === null ? (at ?? 'results') : `check=${check}`);
    if (check === null || (target && !target.closest('[hidden]'))) return target ?? undefined;
    lost.hidden = false;
    lost.textContent = checkIds.includes(check)
      ? `The check ${check} is not in this view. Clear the filters to find it.`
      : `${name} has no check "${check}".${suggestion(check, checkIds)}`;
    return lost;
  }

  function followAddress(): void {
    const wanted = wantedIn(location.hash);
    const place = history.state as ReadingPlace | null;
    lost.hidden = true;
    setChoices(wanted);
    // A link that keeps the filters also keeps what is open.
    if (place || drawn !== addressOf(readChoices())) draw();
    const target = targetOf(wanted);
    if (place) returnTo(place);
    else if (location.hash && target) reveal(target);
  }

  const remember = (): void => history.replaceState(currentPlace(), '');
  let remembering: number | undefined;
  for (const type of ['scroll', 'toggle', 'click']) {
    const rememberSoon = (): void => {
      clearTimeout(remembering);
      remembering = window.setTimeout(remember, REMEMBERING_PAUSE);
    };
    document.addEventListener(type, rememberSoon, { capture: true });
  }

  const finishTyping = onChoice(() => {
    const before = wantedIn(drawn ?? '');
    // Back returns to the view before, and not to each letter that was typed.
    const isTyping =
      before.has('search') && drawn === addressOf({ ...readChoices(), search: before.get('search') ?? '' });
    lost.hidden = true;
    remember();
    draw();
    history[isTyping ? 'replaceState' : 'pushState'](currentPlace(), '', drawn);
  });

  document.addEventListener('click', (event) => {
    const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    finishTyping();
    remember();
    const { search } = readChoices();
    const hash =
      search && link.matches('.keeps-search') ? `${link.hash}&${new URLSearchParams({ search })}` : link.hash;
    history[hash === location.hash ? 'replaceState' : 'pushState'](null, '', hash);
    followAddress();
  });
  window.addEventListener('popstate', followAddress);

  history.scrollRestoration = 'manual';
  document.documentElement.classList.add('scripted');
  followAddress();
}
