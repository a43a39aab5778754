// Where in the files each edit of a finding goes.
import { type Edit, obstacleTo } from '../check/fix.ts';
import { parseImage } from '../kubernetes/images/image-reference.ts';
import { EditRefused } from '../parse/edit/edits.ts';
import { writerAt } from '../snapshot/origin.ts';
import type { Answer } from '../snapshot/registry-answers.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';
import type { Registries } from '../sources/registry/registries.ts';
import { groupBy, lazy, unique } from '../support/collections.ts';
import type { FixCandidate } from './findings.ts';
import { targetOfPin } from './pins.ts';
import { type EditTarget, targetInObject } from './targets.ts';
import { templateAdvice } from './templates.ts';
import type { Workspace } from './workspace.ts';

export const imagesPinnedBy = (edits: Edit[]): string[] =>
  edits.flatMap((edit) => (edit.op === 'pin' ? edit.image : []));

/** By each image that these edits pin, what its registry says. */
export async function digestsFor(
  edits: Edit[],
  registries: Registries,
  onProgress?: (text: string) => void,
): Promise<Map<string, Answer<'digest'>>> {
  const questions = unique(imagesPinnedBy(edits)).flatMap((text) => {
    const image = parseImage(text);
    return image.fault === undefined ? { topic: 'digest' as const, image, text } : [];
  });
  const answers = await registries.answerAll(questions, onProgress);
  return new Map(answers.map(([{ text }, answer]) => [text, answer]));
}

export class Proposals {
  private readonly byUnit = lazy(() => groupBy(this.snapshot.entries, ({ unit }) => unit));

  /** `digests` is absent if registries may not be asked. */
  constructor(
    private readonly snapshot: Snapshot,
    private readonly workspace: Workspace,
    private readonly digests?: Map<string, Answer<'digest'>>,
  ) {}

  /** Throws an EditRefused that says why the edits cannot be made. */
  targetOf({ entry }: FixCandidate, edits: Edit[]): EditTarget {
    const [first, ...others] = edits.map((edit) => this.targetOfEdit(entry, edit));
    if (!first || others.some(({ node }) => node.document !== first.node.document))
      throw new EditRefused('Its edits belong to different documents.');
    return { ...first, edits: [first, ...others].flatMap((target) => target.edits) };
  }

  private targetOfEdit(entry: Entry, edit: Edit): EditTarget {
    const { origin } = entry;
    if (!origin) throw new EditRefused('No file holds the object.');
    if (writerAt(origin, edit.path) === 'template') {
      const digest = edit.op === 'pin' && this.digests?.get(edit.image)?.found?.digest;
      const pinned = digest ? `${edit.image}@${digest}` : undefined;
      throw new EditRefused(templateAdvice(entry, edit.path, pinned));
    }
    const obstacle = obstacleTo(edit, entry);
    if (obstacle) throw new EditRefused(obstacle);
    if (edit.op !== 'pin') return targetInObject(edit, entry, origin, this.workspace);
    const pin = { ...edit, digest: this.digestOf(edit.image) };
    const unit = this.snapshot.header.units?.find(({ name }) => name === entry.unit);
    return targetOfPin(pin, { entry, origin, unit, neighbours: this.neighboursOf(entry) }, this.workspace);
  }

  private neighboursOf({ unit }: Entry): Entry[] {
    return this.byUnit().get(unit) ?? [];
  }

  private digestOf(image: string): string {
    if (!this.digests) throw new EditRefused('Looking up the digest needs --registries.');
    const { found, missing = 'it is no valid reference' } = this.digests.get(image) ?? {};
    if (!found) throw new EditRefused(`No digest was found: ${missing}.`);
    return found.digest;
  }
}
