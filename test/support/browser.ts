// A real Chromium for the tests of the HTML pages.
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { expect } from 'chai';
import { chromium } from 'playwright-core';
import { render } from '../../reports/html.ts';
import { findOnPath, MissingProgram } from '../../scripts/programs.ts';
import { beforeWithPrograms } from './cluster.ts';
import { workspace } from './command.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export const PHONE = { viewport: { width: 360, height: 740 } };

/** Returns a function that opens a file. A test fails if its page logs an error, opens a dialog or asks for anything. */
export function useBrowser() {
  let browser;
  let faults = [];
  beforeWithPrograms(async () => {
    const executablePath = NAMES.map((name) => findOnPath(name)).find(Boolean);
    if (!executablePath) throw new MissingProgram(`None of ${NAMES.join(', ')} is on PATH. Install Chromium.`);
    browser = await chromium.launch({ executablePath });
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    const seen = faults;
    faults = [];
    expect(seen).to.eql([]);
  });
  after(() => browser?.close());

  return async (file, { hash = '', ...options } = {}) => {
    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 }, ...options });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('dialog', (dialog) => faults.push(`A dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on(
      'request',
      (request) =>
        !(request.isNavigationRequest() && request.url().startsWith('file:')) &&
        faults.push(`A request for ${request.url()}`),
    );
    await page.goto(url + hash, { timeout: 0 });
    return page;
  };
}

export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ preload: false, resultTypes: ["violations"] })');
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

export const sidewaysScroll = (page) =>
  page.evaluate('document.documentElement.scrollWidth - document.documentElement.clientWidth');

/** The ids of the checks that are listed now. */
export const listedChecks = (page) => page.locator('#results .group:visible > summary .heading > b').allTextContents();

export async function search(page, words) {
  await page.getByRole('searchbox').fill(words);
  await page.locator('#filtered', { hasText: `search: ${words}` }).waitFor();
}

export const textOf = async (locator) => (await locator.innerText()).replace(/\s+/g, ' ');

export const group = (page, id) => page.locator(`[id="check=${id}"]`);

export const choose = (page, name, value) => page.getByRole('combobox', { name }).selectOption(value);

export const reportFile = (report) => workspace().write('report.html', [...render(report)].join(''));

/** The text of the page, or of a part of it, while Chromium prints it. */
export async function printed(page, selector = 'main') {
  await page.emulateMedia({ media: 'print' });
  await page.evaluate(
    `addEventListener('beforeprint', () => (window.printed = document.querySelector('${selector}').innerText))`,
  );
  await page.pdf();
  await page.emulateMedia({ media: null });
  return (await page.evaluate('window.printed')).replace(/\s+/g, ' ');
}

/** What is open, and how far down the reader is. */
export const placeOf = (page) =>
  page.evaluate(`({
    open: [...document.querySelectorAll('.group[open] > summary b')].map((name) => name.textContent),
    results: document.querySelectorAll('.result').length,
    scroll: Math.round(scrollY),
  })`);
