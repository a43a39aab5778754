// Follows the applications in the input, and those that they deploy, until each is rendered or known to be unseen.
import { posix } from 'node:path';
import { describeObject } from '../../../kubernetes/api/objects.ts';
import type { Entry } from '../../../snapshot/snapshot.ts';
import type { Unit } from '../../../snapshot/units.ts';
import { getOrCreate, unique } from '../../../support/collections.ts';
import { LIMITS } from '../../../support/limits.ts';
import type { Context } from '../context.ts';
import type { Group } from '../group.ts';
import { isApplication } from '../originals.ts';
import { RenderFailure } from '../render.ts';
import { deploy } from './deploy.ts';
import { pathOfPart, type Planned, planOf } from './plan.ts';
import { type Declaration, Installation } from './installation.ts';
import { lineageOf, placeOf, ObjectIndex } from './object-index.ts';

type Installs = NonNullable<Entry['installs']>;

const PAST_LIMIT = `the limit is ${LIMITS.units.toLocaleString('en')} units and ${LIMITS.applicationDepth} levels of applications. Certify it apart`;

const declarationsIn = (group: Group, manifests = group.manifests): Declaration[] =>
  manifests.flatMap(({ originals = [] }) =>
    originals.filter(isApplication).map((original) => ({ ...original, group })),
  );

const isReplaceable = ({ parent, isAskedFor }: Group): boolean => !parent && !isAskedFor;

class Follower {
  private readonly groups: Group[];
  /** The real paths that applications were rendered from. */
  private readonly claimed = new Set<string>();
  /** By real path, the applications that are still to be rendered from it. */
  private wanted = new Map<string, Declaration[]>();
  /** The applications that sets have made in this round. */
  private readonly generated: Declaration[] = [];
  private readonly named: Map<string, Group>;
  /** By the group at the top, what came of each plan below it. */
  private readonly followed = new Map<Group | undefined, Map<string, { group: Group; installs: Installs }>>();
  private readonly index: ObjectIndex;

  constructor(
    roots: Group[],
    private readonly context: Context,
  ) {
    this.groups = [...roots];
    this.named = new Map(roots.flatMap((root) => (root.unit ? [[root.unit.name, root]] : [])));
    this.index = new ObjectIndex(
      context.config,
      (group, from) => this.isReplaced(group) || this.isWantedByOther(group, from),
    );
    for (const root of roots) this.index.add(root);
  }

  /** What an application deploys is judged as it deploys it, and not also by itself. */
  private isReplaced(group: Group): boolean {
    return isReplaceable(group) && this.claimed.has(group.path);
  }

  private isWantedByOther(group: Group, { object }: Pick<Declaration, 'object'>): boolean {
    return isReplaceable(group) && (this.wanted.get(group.path)?.some((other) => other.object !== object) ?? false);
  }

  /** Waits with an application that another may change, and with one that lacks what another may bring. */
  private readyAmong(plans: Planned[]): Planned[] {
    const free = plans.filter(
      ({ installation: { declaration } }) => !this.isWantedByOther(declaration.group, declaration),
    );
    const renderable = free.filter(({ failure }) => !failure);
    const complete = renderable.filter(({ installation }) => installation.lookups.every((found) => found));
    const settled = complete.filter(({ installation }) => installation.lookups.every((found) => found?.isAbove));
    const inCycle = plans.filter(({ failure }) => !failure).slice(0, 1);
    return [settled, complete, renderable, inCycle].find((some) => some.length > 0) ?? plans;
  }

  private nameOf({ installation, uses }: Planned): string {
    const { group, object } = installation.declaration;
    // An application that deploys its own kustomization takes that one's place.
    const replaced = isReplaceable(group) && uses.includes(group.path) ? group.unit?.name : undefined;
    const plain = posix.join(replaced ? posix.dirname(replaced) : placeOf(group), installation.name);
    const isTaken = (name: string): boolean => {
      const holder = this.named.get(name);
      return holder !== undefined && !(isReplaceable(holder) && uses.includes(holder.path));
    };
    let name = plain;
    for (let attempt = 1; isTaken(name); attempt++)
      name = `${plain} (${object.kind} in ${installation.namespace}${attempt > 1 ? `, ${attempt}` : ''})`;
    return name;
  }

  /** Returns its group, unless nothing of it could be rendered or an earlier one is the same, where a cycle ends. */
  private async follow(plan: Planned): Promise<Group[]> {
    const { installation, parts, namespace, joinsParent } = plan;
    const { entry, object, group: parent } = installation.declaration;
    const lineage = lineageOf(parent);
    const known = getOrCreate(this.followed, lineage.at(-1), () => new Map());
    const key = JSON.stringify([
      describeObject(object),
      namespace,
      parts,
      plan.generate && object.spec,
      installation.unseen,
      plan.failure?.message,
    ]);
    const earlier = known.get(key);
    // Each unit needs its own releases around it, so those are repeated.
    const isRepeat = earlier && (!(joinsParent ?? plan.generate) || lineage.includes(earlier.group));
    // A repeat shares the outcome, with what is unseen, even one that is still to come.
    const installs: Installs = (entry.installs = isRepeat ? earlier.installs : { units: [] });
    if (isRepeat) return [];

    const unit: Unit = { name: this.nameOf(plan), kind: object.kind };
    const path = parts.map(pathOfPart).find(Boolean) ?? parent.path;
    const group: Group = { unit, path, manifests: [], uses: [], parent, joinsParent };
    known.set(key, { group, installs });
    this.named.set(unit.name, group);

    const isPastLimit = lineage.length > LIMITS.applicationDepth || this.named.size > LIMITS.units;
    const { deployed, generated } = await deploy(
      isPastLimit ? { ...plan, failure: new RenderFailure(PAST_LIMIT) } : plan,
    );
    installs.unseen = unique(installation.unseen.map(({ reason }) => reason)).join(' ') || undefined;
    installs.cause = installation.unseen[0]?.cause;
    parent.manifests = [...parent.manifests, ...generated];
    this.index.add(parent, generated);
    this.generated.push(...declarationsIn(parent, generated));
    if (deployed.length === 0) return [];

    installs.units.push(unit.name);
    unit.note = unique(installation.notes).join(' ') || undefined;
    unit.rendering = deployed.find(({ rendering }) => rendering)?.rendering ?? (namespace ? { namespace } : undefined);
    group.manifests = deployed.flatMap(({ manifests }) => manifests);
    group.uses = deployed.flatMap(({ uses }) => uses);
    return [group];
  }

  async run(): Promise<Group[]> {
    const { context, index, claimed } = this;
    let pending = this.groups.flatMap((group) => declarationsIn(group));
    const plansOf = (): Promise<Planned[]> =>
      Promise.all(pending.map((declaration) => planOf(new Installation(declaration, context, index))));
    while (pending.length > 0) {
      // What the plans will claim decides where they may look for their ConfigMaps.
      const wanted = new Map<string, Declaration[]>();
      for (const { uses, installation } of await plansOf())
        for (const path of uses) getOrCreate(wanted, path, () => []).push(installation.declaration);
      this.wanted = wanted;
      const ready = this.readyAmong(await plansOf());
      const added = (await Promise.all(ready.map((plan) => this.follow(plan)))).flat();
      for (const group of added) {
        this.groups.push(group);
        index.add(group);
        context.target.addCrdsAmong(group.manifests.flatMap(({ entries }) => entries));
        for (const path of group.uses) claimed.add(path);
      }
      pending = [...pending, ...added.flatMap((group) => declarationsIn(group)), ...this.generated.splice(0)].filter(
        ({ entry, group }) => !entry.installs && !this.isReplaced(group),
      );
    }
    return this.groups.filter((group) => !this.isReplaced(group));
  }
}

/** The groups to judge: the applications, and those of `roots` that no application deploys. */
export const followApplications = (roots: Group[], context: Context): Promise<Group[]> =>
  new Follower(roots, context).run();
