// What Flux does to each object after the build: it decrypts it, and substitutes its variables.
import { describeObject, type KubeObject } from '../../../../kubernetes/api/objects.ts';
import { listed } from '../../../../support/text.ts';
import { bearsOnPods, isEncrypted } from '../../gitops/application.ts';
import type { Installation } from '../../gitops/installation.ts';
import type { Manifest } from '../../manifest.ts';
import type { OpenVariables } from '../../originals.ts';
import { RenderFailure } from '../../render.ts';
import { nodesIn } from '../../source-files.ts';
import { noUses, substitute, type Variables } from './variables.ts';

const OPT_OUT = 'kustomize.toolkit.fluxcd.io/substitute';

const keyOf = ({ kind, metadata }: KubeObject): string => `${kind}/${metadata.name}`;

export class PostBuild {
  private readonly uses = noUses();
  /** Of the objects that start no pod themselves. */
  private readonly openByObject = new Map<string, Set<string>>();
  private readonly encrypted: string[] = [];

  constructor(
    private readonly variables: Variables | undefined,
    private readonly installation: Installation,
  ) {}

  readonly rewrite = (text: string, object: KubeObject): string => {
    const { variables, uses } = this;
    const { labels, annotations } = object.metadata;
    const matters = bearsOnPods(object, text);
    if (matters && isEncrypted(text)) this.encrypted.push(describeObject(object));
    if (!variables || [labels?.[OPT_OUT], annotations?.[OPT_OUT]].includes('disabled')) return text;
    const open = matters ? uses.open : new Set<string>();
    const final = substitute(text, variables, { ...uses, open });
    if (!matters && open.size > 0) this.openByObject.set(keyOf(object), open);
    if (final === text || nodesIn(final).length > 0) return final;
    throw new RenderFailure(
      `its variables make the ${object.kind} ${object.metadata.name} invalid YAML. Quote their values`,
    );
  };

  private opened(names: Set<string>): OpenVariables {
    const unread = this.variables?.unread ?? [];
    const cause = unread.find((each) => each.cause !== 'in-secret')?.cause ?? 'in-secret';
    return { names: [...names].sort(), holders: unread.map(({ name }) => name), cause };
  }

  /** Records what is unseen. Returns the names of the stand-ins that were used. */
  finish(manifests: Manifest[]): string[] {
    const { unseen } = this.installation;
    const { open, unset, standIns } = this.uses;
    if (unset.size > 0)
      unseen.push({
        cause: 'not-rendered',
        reason: `Flux stops at a variable without a value or a default: ${listed([...unset].sort())}. Set it, or write $\${NAME} for plain text.`,
      });
    if (open.size > 0) this.installation.leaveOpen(this.opened(open));
    if (this.encrypted.length > 0)
      unseen.push({
        cause: 'in-secret',
        reason: `Encrypted values may change the pods of ${listed(this.encrypted, 'and', 3)}. Certify a decrypted copy.`,
      });
    // A ConfigMap or a source matters only if an application reads it.
    for (const original of manifests.flatMap(({ originals = [] }) => originals)) {
      const names = this.openByObject.get(keyOf(original.object));
      if (names) original.openVariables = this.opened(names);
    }
    return [...standIns].sort();
  }
}
