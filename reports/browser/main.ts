// The report's script: it draws the list of results again for each choice of filters, and for print.
import { groupsView, moreResultsView, notesOn, printedView, summaryOf } from '../html/listing.ts';
import { type Filters, type ResultGroup, groupResults, type PageCheck, type PageData } from '../html/results.ts';
import renderGroups from '../templates/groups.hbs';
import renderNotes from '../templates/notes.hbs';
import renderResults from '../templates/results.hbs';
import { connectControlFilters } from './controls.ts';
import { element, elements, onClick } from './dom.ts';
import { foundElsewhere } from './elsewhere.ts';
import { offerWayBack } from './fleet-link.ts';
import { connectFolds } from './folds.ts';
import { connectNavigation } from './navigation.ts';

function readChecks(): PageCheck[] {
  const checks: PageCheck[] = [];
  for (const script of elements('script[type="application/json"]')) {
    const data = JSON.parse(script.textContent) as PageData;
    if (Array.isArray(data)) checks.at(-1)?.objects.push(...data);
    else checks.push(data);
    script.remove();
  }
  return checks;
}

/** Puts the next part of a list in the place of the line that stood for it, and moves the keyboard there. */
function continueList(button: HTMLElement, html: string): void {
  const line = button.parentElement as HTMLElement;
  line.insertAdjacentHTML('afterend', html);
  const first = element(':scope > summary, :scope > li', line.nextElementSibling as Element);
  line.remove();
  if (first instanceof HTMLLIElement) first.tabIndex = -1;
  first.focus();
}

const checks = readChecks();
const list = element('#groups');
let groups: ResultGroup[] = [];
let filters: Filters = {};

onClick('[data-continues=groups]', (button) =>
  continueList(button, renderGroups(groupsView(groups, filters, Number(button.dataset.from)))),
);
onClick('[data-continues=results]', (button) => {
  const group = groups[Number(button.closest<HTMLElement>('.group')?.dataset.index)] as ResultGroup;
  continueList(button, renderResults(moreResultsView(group, Number(button.dataset.from))));
});

let onScreen: Node[] | undefined;
window.addEventListener('beforeprint', () => {
  onScreen ??= [...list.childNodes];
  list.replaceChildren();
  list.innerHTML = renderGroups(printedView(groups, filters));
});
window.addEventListener('afterprint', () => {
  if (onScreen) list.replaceChildren(...onScreen);
  onScreen = undefined;
});
const coverNote = Object.assign(document.createElement('p'), { className: 'on-paper cover-filter' });
element('.verdict > div').append(coverNote);

offerWayBack();
connectControlFilters();
connectFolds('.fold, .control');

connectNavigation({
  name: 'This report',
  checkIds: checks.map(({ id }) => id),
  show(choices) {
    filters = choices;
    groups = groupResults(checks, filters);
    list.innerHTML = renderGroups(groupsView(groups, filters));
    const narrowing = element('#filtered span').textContent;
    coverNote.textContent = narrowing && `This copy lists only the results for ${narrowing}.`;
    element('#summary').textContent = summaryOf(groups);
    element('#notes').innerHTML = renderNotes({
      unit: JSON.parse(document.querySelector<HTMLElement>('[name=unit] :checked')?.dataset.verdict || 'null') as
        object | null,
      notes: notesOn(checks, filters),
      elsewhere: foundElsewhere(choices),
    });
  },
});
