// What a custom resource says of itself, read as kstatus reads it.
import { valueAt } from '../../support/field-path.ts';
import { describeObject, type KubeObject } from '../api/objects.ts';
import { conditionsOf, conditionWith, type Health, isBehind, saying } from './health.ts';

type Sign = [type: string, status: 'True' | 'False' | 'Unknown', state: Health['state']];

/** The first that holds decides. A controller that is reconciling has not had its last word on readiness. */
const SIGNS: Sign[] = [
  ['Stalled', 'True', 'failed'],
  ['Reconciling', 'True', 'in-progress'],
  ['Ready', 'False', 'broken'],
  ['Available', 'False', 'broken'],
  ['Degraded', 'True', 'broken'],
  ['Ready', 'Unknown', 'in-progress'],
  ['Available', 'Unknown', 'in-progress'],
];

const TYPES = new Set<unknown>(SIGNS.map(([type]) => type));

/** Nothing if it has none of the conditions that tell. */
export function reportedHealth(object: KubeObject): Health | undefined {
  const conditions = conditionsOf(object).filter(({ type }) => TYPES.has(type));
  if (conditions.length === 0) return undefined;
  const name = describeObject(object);
  if (object.metadata.deletionTimestamp) return { state: 'in-progress', reason: `${name} is being deleted.` };

  const behind: Health = { state: 'in-progress', reason: `${name} has a change that its controller has not seen yet.` };
  if (isBehind(object, valueAt(object.status, 'observedGeneration'))) return behind;
  const isStale = ({ observedGeneration }: (typeof conditions)[number]): boolean =>
    isBehind(object, observedGeneration);
  if (conditions.every(isStale)) return behind;

  for (const [type, status, state] of SIGNS) {
    const condition = conditionWith(object, type, status);
    if (!condition || isStale(condition)) continue;
    const { reason, message } = (type === 'Reconciling' && conditionWith(object, 'Ready', 'False')) || condition;
    return { state, reason: saying(`${name} has ${type}=${status}`, reason, message) };
  }
  const isRefuted = SIGNS.some(([type, status]) => conditionWith(object, type, status));
  return isRefuted ? behind : { state: 'working', reason: `${name} reports no fault.` };
}
