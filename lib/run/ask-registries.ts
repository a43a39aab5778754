// The second phase of reading: it puts the checks' questions to the registries, and each answer into the snapshot.
import {
  type AnswerFact,
  answerFact,
  type Question,
  questionName,
  REGISTRY_ANSWER,
} from '../snapshot/registry-answers.ts';
import { assembleSnapshot, hashed, type Snapshot } from '../snapshot/snapshot.ts';
import { Store } from '../snapshot/store.ts';
import { Registries } from '../sources/registry/registries.ts';
import { questionsBehind } from '../views/registry/answers.ts';
import type { Certification } from '../evaluate/certify.ts';
import { passesOver } from '../evaluate/passes.ts';

export { Registries };

/** Each once, and none that a saved snapshot has already answered. */
function openQuestions(snapshot: Snapshot, { plan, config }: Certification): Question[] {
  const views = plan.checks.flatMap(({ check, skipped }) => (skipped ? [] : questionsBehind(check.inputs)));
  const asked = passesOver(snapshot, config).flatMap(({ inputs }) =>
    views.flatMap((view) => inputs.valuesOf({ view }).view),
  );
  const byName = new Map(asked.map((question) => [questionName(question), question]));
  for (const { metadata } of new Store(snapshot).facts<AnswerFact>(REGISTRY_ANSWER)) byName.delete(metadata.name);
  return [...byName.values()];
}

export async function withRegistryAnswers(
  snapshot: Snapshot,
  certification: Certification,
  registries: Registries,
  onProgress?: (text: string) => void,
): Promise<Snapshot> {
  const questions = openQuestions(snapshot, certification);
  if (questions.length === 0) return snapshot;
  const facts = (await registries.answerAll(questions, onProgress)).map(([question, answer]) => ({
    object: answerFact(question, answer),
    fact: true as const,
  }));
  return assembleSnapshot(snapshot.header, [...snapshot.entries, ...facts].map(hashed));
}
