// A link from a fleet's page says where that page is, since a member's report does not know its fleet.
import { element } from './dom.ts';

const RELATIVE_FLEET_PAGE = /^([\w.@%-]+\/)*fleet\.html$/;

export function offerWayBack(): void {
  const href = new URLSearchParams(location.search).get('fleet') ?? '';
  if (RELATIVE_FLEET_PAGE.test(href))
    element('.masthead nav').prepend(Object.assign(document.createElement('a'), { href, textContent: '← Fleet' }));
}
