// The catalog page's script: it hides the entries that the filters leave out.
import { element, elements } from '../../reports/browser/dom.ts';
import type { Choices } from '../../reports/browser/filters.ts';
import { connectFolds } from '../../reports/browser/folds.ts';
import { connectNavigation } from '../../reports/browser/navigation.ts';
import { searchWords } from '../../reports/html/search.ts';
import { capitalised } from '../../reports/wording.ts';
import { amountOf, type Filterable, levelIn } from '../levels.ts';
import { connectCopying } from './copy.ts';

/** The check's own words. Labels such as "Remedy" are in every entry, and "metadata" is in every example. */
const ownWords = (row: HTMLElement, { tags, controls }: Filterable): string =>
  [
    ...tags,
    ...controls.map(({ framework, id }) => `${framework} ${id}`),
    ...elements('.own', row).map((part) => part.textContent),
  ]
    .join(' ')
    .toLowerCase();

const entries = elements('[data-filterable]').map((row) => {
  const filterable = JSON.parse(row.dataset.filterable as string) as Filterable;
  return { ...filterable, row, text: ownWords(row, filterable) };
});

const controlRows = elements('[data-control]').map((row) => {
  const framework = row.closest<HTMLElement>('[data-framework]')?.dataset.framework;
  const key = `${framework} ${row.dataset.control}`;
  return { row, framework, key, text: `${framework} ${element('.heading', row).textContent}`.toLowerCase() };
});

/** A control's number is found whole, so 5.1.1 is not 5.1.10. A section's number finds its controls. */
const holds = (text: string, words: string[]): boolean =>
  words.every((word) =>
    /^\d+(\.\d+)+$/.test(word)
      ? new RegExp(`(?<![\\d.])${word.replaceAll('.', '\\.')}(?!\\d)`).test(text)
      : text.includes(word),
  );

function isChosen(entry: (typeof entries)[number], choices: Choices, foundControls: Set<string>): boolean {
  const { suite, tag, profile, framework, level, search } = choices;
  const ownLevel = profile
    ? levelIn(profile, entry)
    : (entry.withRegistries ?? (entry.mandatoryIn[0] ? 'mandatory' : 'advisory'));
  return (
    (level ? ownLevel === level : ownLevel !== undefined) &&
    (!suite || entry.suite === suite) &&
    (!tag || entry.tags.includes(tag)) &&
    (!framework || entry.controls.some((control) => control.framework === framework)) &&
    (holds(entry.text, searchWords(search)) ||
      entry.controls.some(({ framework, id }) => foundControls.has(`${framework} ${id}`)))
  );
}

function summaryOf(shown: Filterable[], { profile, level }: Choices): string {
  if (shown.length === 0) return 'No check matches these filters';
  const amount = (some: Filterable[]): string => {
    const covered = some.filter(({ isCovered }) => isCovered).length;
    return amountOf(covered, some.length - covered);
  };
  if (!profile || level) return amount(shown);
  return `${amount(shown)}. Mandatory: ${amount(shown.filter((entry) => levelIn(profile, entry) === 'mandatory'))}.`;
}

function show(choices: Choices): void {
  const { profile, framework } = choices;
  const words = searchWords(choices.search);
  const found = controlRows.filter(
    (control) => words.length > 0 && (!framework || control.framework === framework) && holds(control.text, words),
  );
  const foundKeys = new Set(found.map(({ key }) => key));
  for (const { row, key } of controlRows) row.hidden = found.length > 0 && !foundKeys.has(key);
  for (const entry of entries) {
    entry.row.hidden = !isChosen(entry, choices, foundKeys);
    const level = profile && levelIn(profile, entry);
    element('.in-any-profile', entry.row).hidden = Boolean(level);
    element('.in-this-profile', entry.row).textContent = level ? `${capitalised(level)} in ${profile}` : '';
  }
  for (const section of elements('[data-framework]'))
    section.hidden = ![framework, ...found.map((control) => control.framework)].includes(section.dataset.framework);
  element('#summary').textContent = summaryOf(
    entries.filter(({ row }) => !row.hidden),
    choices,
  );
}

connectFolds('details');
connectCopying();
connectNavigation({ name: 'The catalog', checkIds: entries.map(({ id }) => id), show });
