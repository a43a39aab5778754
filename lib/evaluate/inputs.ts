// Computes each view once, and knows what was missing behind it.
import type { Config } from '../config/config.ts';
import type { KubeObject } from '../kubernetes/api/objects.ts';
import type { Need } from '../snapshot/needs.ts';
import type { Store } from '../snapshot/store.ts';
import type { Unseen } from '../snapshot/unseen.ts';
import { getOrCreate } from '../support/collections.ts';
import { Scope } from '../views/scope.ts';
import { needsOf, type ValuesOf, type View, type Views, viewsBehind } from '../views/view.ts';

export class InputResolver {
  readonly scope: Scope;
  private readonly computed = new Map<View<unknown>, { value: unknown; missed: Unseen[] }>();
  private readonly unseenByNeed = new Map<Need, Unseen[]>();

  constructor(
    private readonly store: Store,
    private readonly config: Config,
    isCandidate?: (object: KubeObject) => boolean,
  ) {
    this.scope = new Scope(config.targets, isCandidate, store);
  }

  valuesOf<Inputs extends Views>(views: Inputs): ValuesOf<Inputs> {
    return Object.fromEntries(
      Object.entries(views).map(([name, view]) => [name, this.resolve(view).value]),
    ) as ValuesOf<Inputs>;
  }

  /** What went unseen behind these views, by the role that it would have had. */
  unseenBehind(views: Views): { subjects: Unseen[]; context: Unseen[] } {
    const missed = viewsBehind(views).flatMap((view) => this.resolve(view).missed);
    return { subjects: [...this.unread(views, 'subjects'), ...missed], context: this.unread(views, 'context') };
  }

  /** The lists of one role that these views need and the snapshot lacks. It computes no view. */
  unread(views: Views, role: Need['role']): Unseen[] {
    const { coverage } = this.store;
    if (!coverage) return [];
    return needsOf(views)
      .filter((need) => need.role === role)
      .flatMap((need) => getOrCreate(this.unseenByNeed, need, () => coverage.unseenFor(need, this.config)));
  }

  private resolve(view: View<unknown>): { value: unknown; missed: Unseen[] } {
    return getOrCreate(this.computed, view, () => {
      const missed: Unseen[] = [];
      const context = {
        store: this.store,
        scope: this.scope,
        config: this.config,
        missed: (unseen: Unseen) => void missed.push(unseen),
      };
      return { value: view.compute(this.valuesOf(view.uses) as never, context), missed };
    });
  }
}
