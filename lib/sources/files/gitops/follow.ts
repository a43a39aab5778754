// Follows the applications in the input, and those that they deploy, until each is rendered or known to be unseen.
import { posix } from 'node:path';
import { describeObject } from '../../../kubernetes/api/objects.ts';
import type { Entry } from '../../../snapshot/snapshot.ts';
import type { Unit } from '../../../snapshot/units.ts';
import { compareText, getOrCreate, groupBy, isRecord, unique } from '../../../support/collections.ts';
import { UsageError } from '../../../support/errors.ts';
import { LIMITS } from '../../../support/limits.ts';
import type { Context } from '../context.ts';
import type { ManifestGroup } from '../group.ts';
import { isApplication } from '../originals.ts';
import { RenderFailure } from '../render.ts';
import type { Deployed } from './application.ts';
import { checkoutsOf } from './checkouts.ts';
import { deploy } from './deploy.ts';
import { gitUrlsIn } from './git-folder.ts';
import { type GitOpsRun, Installation } from './installation.ts';
import { type Declaration, haveSameContent, lineageOf, ObjectIndex, placeOf } from './object-index.ts';
import { pathOfPart, planOf, type PlannedApplication } from './plan.ts';

type Installs = NonNullable<Entry['installs']>;

const PAST_LIMIT = `the limit is ${LIMITS.applicationDepth} levels of applications. Certify it apart`;

const declarationsIn = (group: ManifestGroup, manifests = group.manifests): Declaration[] =>
  manifests.flatMap(({ originals = [] }) => originals.filter(isApplication).map((each) => ({ ...each, group })));

const isReplaceable = ({ parent, isAskedFor }: ManifestGroup): boolean => !parent && !isAskedFor;

/** Sets come first, and then those that need least of what others may bring. A release seldom brings anything. */
function turnOf({ installation: { lookups }, generate, joinsParent }: PlannedApplication): number {
  if (lookups.every(({ isAbove }) => isAbove)) return generate ? 0 : 1;
  const lacksData = lookups.some(({ kind, found }) => !found && (kind === 'ConfigMap' || kind === 'Secret'));
  return (joinsParent ? 4 : 2) + Number(lacksData);
}

/** kustomize changes the order of keys. */
const sorted = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.entries(value).sort(([a], [b]) => compareText(a, b)) : value;

function record(installs: Installs, { unseen, lacks, run }: Installation): void {
  installs.unseen = run.copies.described(unique(unseen.map(({ reason }) => reason)).join(' ')) || undefined;
  installs.cause = unseen[0]?.cause;
  if (installs.unseen && lacks.variables.size + lacks.sources.size > 0)
    installs.lacks = { variables: [...lacks.variables], sources: [...lacks.sources] };
}

/** Asks --since whether it need not be rendered. */
function isSkipped(
  { installation, parts, namespace, uses, failure }: PlannedApplication,
  group: ManifestGroup,
): boolean {
  const { context, run, inputs, targets, lookups, unseen, declaration } = installation;
  if (!context.skips) return false;
  const paths = [...uses, ...run.copies.inWorkingTree([...inputs, ...(unseen.length > 0 || failure ? targets : [])])];
  const { fetched, notes } = context.account;
  const specs = [declaration, ...lookups.map(({ found }) => found)].map((each) => each?.object.spec);
  const settings = run.copies.described(JSON.stringify([specs, namespace, parts, fetched, notes]));
  // Another tool may read any file of its folder.
  const isOpen = failure !== undefined || unseen.some(({ cause }) => cause === 'other-tool');
  return context.skips(group, { paths, settings: isOpen ? undefined : settings, installer: declaration.entry });
}

function renderingOf({ installation, namespace }: PlannedApplication, deployed: Deployed[]): Unit['rendering'] {
  const { fetched } = installation.context.account;
  const rendering = {
    ...(namespace && { namespace }),
    ...deployed.find((each) => each.rendering)?.rendering,
    ...(fetched.length > 0 && { fetched }),
  };
  for (const key of ['values', 'set'] as const)
    if (rendering[key]) rendering[key] = rendering[key].map((text) => installation.run.copies.described(text));
  return Object.keys(rendering).length > 0 ? rendering : undefined;
}

class Follower {
  private readonly run: GitOpsRun;
  private readonly groups: ManifestGroup[];
  private readonly named: Map<string, ManifestGroup>;
  private pending: Declaration[] = [];
  /** The real paths that applications were rendered from, and those of applications that could not be. */
  private readonly claimed = new Set<string>();
  private readonly attempted = new Set<string>();
  /** By real path, the applications that are still to be rendered from it. */
  private wanted = new Map<string, Declaration[]>();
  /** By the group at the top, what came of each plan below it. */
  private readonly followed = new Map<
    ManifestGroup | undefined,
    Map<string, { group: ManifestGroup; installs: Installs }>
  >();
  private readonly done: [Installs, Installation][] = [];

  constructor(roots: ManifestGroup[], context: Context) {
    const checkouts = checkoutsOf(context);
    const index = new ObjectIndex(context, this.isReplaced, this.isWantedByOther);
    this.run = { context, index, checkouts, copies: checkouts.copies };
    this.groups = [...roots];
    this.named = new Map(roots.flatMap((root) => (root.unit ? [[root.unit.name, root]] : [])));
    for (const root of roots) this.take(root);
  }

  /** What an application deploys is judged as it deploys it, and not also by itself. */
  private readonly isReplaced = (group: ManifestGroup): boolean => isReplaceable(group) && this.claimed.has(group.path);

  private readonly isWantedByOther = (group: ManifestGroup, { object }: Declaration): boolean =>
    isReplaceable(group) && (this.wanted.get(group.path)?.some((other) => other.object !== object) ?? false);

  private take(group: ManifestGroup, manifests = group.manifests): void {
    this.run.index.add(group, manifests);
    for (const declaration of declarationsIn(group, manifests)) this.pending.push(declaration);
  }

  /** Waits with an application that another may change, and with one that lacks what another may bring. */
  private readyAmong(plans: PlannedApplication[]): PlannedApplication[] {
    const renderable = plans.filter(({ failure }) => !failure);
    const free = renderable.filter(
      ({ installation: { declaration } }) => !this.isWantedByOther(declaration.group, declaration),
    );
    const turns = groupBy(free, turnOf);
    const inCycle = renderable.slice(0, 1);
    return turns.get(Math.min(...turns.keys())) ?? (inCycle.length > 0 ? inCycle : plans);
  }

  private nameOf({ installation, uses }: PlannedApplication): string {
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

  /** Returns how to add what came of it, which must wait for its turn so that every run has the same order. */
  private async follow(plan: PlannedApplication): Promise<(() => void) | undefined> {
    const { installation, parts, namespace, joinsParent, isRemote, generate, failure } = plan;
    const { entry, object, group: parent } = installation.declaration;
    const { copies } = this.run;
    const lineage = lineageOf(parent);
    const known = getOrCreate(this.followed, lineage.at(-1), () => new Map());
    const key = JSON.stringify(
      [describeObject(object), object.spec, parts, installation.unseen, failure?.message],
      sorted,
    );
    const earlier = known.get(key);
    // A repeat shares the outcome, even one that is still to come, and so a cycle ends.
    // But each unit needs its own releases and generated objects around it.
    const isRepeat = earlier && (!(joinsParent || generate) || lineage.includes(earlier.group));
    const installs: Installs = (entry.installs = isRepeat ? earlier.installs : { units: [] });
    if (isRepeat) return undefined;

    const unit: Unit = { name: this.nameOf(plan), kind: object.kind, ...(namespace && { rendering: { namespace } }) };
    const path = copies.inWorkingTree(parts.map(pathOfPart))[0] ?? parent.path;
    const group: ManifestGroup = { unit, path, manifests: [], uses: plan.uses, parent, joinsParent, isRemote };
    known.set(key, { group: generate ? parent : group, installs });
    if (!generate) this.named.set(unit.name, group);

    const isPastLimit = lineage.length > LIMITS.applicationDepth;
    const { deployed, generated } =
      !generate && isSkipped(plan, group)
        ? { deployed: [{ manifests: [] }], generated: [] }
        : await deploy(isPastLimit ? { ...plan, failure: new RenderFailure(PAST_LIMIT) } : plan);
    return () => {
      record(installs, installation);
      this.done.push([installs, installation]);
      const targets = copies.inWorkingTree(installation.targets);
      if (installs.unseen) for (const target of targets) this.attempted.add(target);
      if (installs.cause === 'other-tool') (parent.leftToOthers ??= []).push(...targets);
      for (const manifest of generated) parent.manifests.push(manifest);
      this.take(parent, generated);
      if (deployed.length === 0) return;
      installs.units.push(unit.name);
      this.add(group, plan, deployed);
    };
  }

  private add(group: ManifestGroup, plan: PlannedApplication, deployed: Deployed[]): void {
    const { copies, context } = this.run;
    const { notes, uses } = plan.installation.context.account;
    Object.assign(group.unit ?? {}, {
      note: copies.described(unique(notes).join(' ')) || undefined,
      rendering: renderingOf(plan, deployed),
    });
    group.manifests = deployed.flatMap(({ manifests }) => manifests);
    group.uses = unique([...plan.uses, ...copies.inWorkingTree(uses)]);
    group.consulted = plan.installation.lookups.flatMap(({ found }) => found?.group ?? []);
    this.groups.push(group);
    this.take(group);
    if (!lineageOf(group).some(({ isRemote }) => isRemote))
      context.target.addCrdsAmong(group.manifests.flatMap(({ entries }) => entries));
    for (const path of plan.uses) this.claimed.add(path);
  }

  private async round(): Promise<void> {
    if (this.done.length + this.pending.length > LIMITS.units)
      throw new UsageError(
        `The input holds more than the limit of ${LIMITS.units.toLocaleString('en')} applications. Certify it in parts.`,
      );
    const { run } = this;
    const { named } = run.checkouts;
    if (named.size === 0)
      for (const url of gitUrlsIn(this.groups.flatMap(({ manifests }) => manifests))) named.add(url);
    const planned = (declaration: Declaration): Promise<PlannedApplication> =>
      planOf(new Installation(declaration, run));
    const drafts = await Promise.all(this.pending.map(planned));
    // What the plans will claim decides where they may look for their ConfigMaps and sources.
    this.wanted = new Map();
    for (const { uses, installation } of drafts)
      for (const path of uses) getOrCreate(this.wanted, path, () => []).push(installation.declaration);
    const plans = await Promise.all(
      drafts.map(async (draft) =>
        draft.installation.lookups.every(({ isAbove }) => isAbove) ? draft : planned(draft.installation.declaration),
      ),
    );
    for (const add of await Promise.all(this.readyAmong(plans).map((plan) => this.follow(plan)))) add?.();
    this.pending = this.pending.filter(({ entry, group }) => !entry.installs && !this.isReplaced(group));
  }

  /** An application that came later may have brought something else than an earlier one was rendered with. */
  private reviewLookups(): void {
    this.wanted.clear();
    for (const [installs, installation] of this.done) {
      if (installs.unseen) continue;
      for (const before of installation.lookups) {
        const { found, isDeclared } = this.run.index.lookUp(installation.declaration, before);
        const isOther = before.found
          ? found && !haveSameContent(found, before.found)
          : isDeclared && !before.isDeclared;
        const reason = `It was rendered before the application that deploys its ${before.kind} ${before.name}. Declare that beside it.`;
        if (isOther) installation.unseen.push({ cause: 'no-source', reason });
      }
      record(installs, installation);
    }
  }

  async all(): Promise<ManifestGroup[]> {
    while (this.pending.length > 0) await this.round();
    this.reviewLookups();
    // What cannot be rendered by itself either is reported once, as the application.
    const isReported = ({ unit, path, manifests }: ManifestGroup): boolean =>
      !!unit && this.attempted.has(path) && manifests.every(({ entries }) => entries.length === 0);
    return this.groups.filter((group) => !this.isReplaced(group) && !(isReplaceable(group) && isReported(group)));
  }
}

/** The groups to judge: the applications, and those of `roots` that no application deploys. */
export const followApplications = (roots: ManifestGroup[], context: Context): Promise<ManifestGroup[]> =>
  new Follower(roots, context).all();
