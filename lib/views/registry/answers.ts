// Views that put questions to registries. A run asks them while it reads, and checks get the answers from the snapshot.
import type { ImageReference } from '../../kubernetes/images/image-reference.ts';
import {
  type Answer,
  type AnswerFact,
  type Question,
  questionName,
  REGISTRY_ANSWER,
  type Topic,
} from '../../snapshot/registry-answers.ts';
import type { ImageUse } from '../images/images.ts';
import { defineView, type View, type Views, viewsBehind } from '../view.ts';

export { answerFact, type Build, IMAGE_LABELS, type Topics } from '../../snapshot/registry-answers.ts';
export type { Answer, Topic };

/** An image to ask about. For a signature, `key` is the public key's file. */
export type Asked = ImageUse<ImageReference> & Pick<Question, 'key'>;

export type Answered<About extends Topic, Use = Asked> = Use & { answer: Answer<About> };

interface AskingView extends View<unknown> {
  questions: View<Question[]>;
}

const NEVER_ASKED = {
  missing: 'its registry was not asked; pass --registries, with the config of this run, also to take a snapshot',
};

const answersByName = defineView({
  compute: (_, { store }) =>
    new Map(store.facts<AnswerFact>(REGISTRY_ANSWER).map(({ metadata, answer }) => [metadata.name, answer])),
});

/** These images, each with what its registry says on the topic. A check that takes it runs only with --registries. */
export function askRegistry<About extends Topic, Use extends Asked>(
  topic: About,
  images: View<Use[]>,
): View<Answered<About, Use>[]> {
  const questionOn = ({ parsed, key }: Use): Question => ({ topic, image: parsed, key });
  const view = defineView({
    uses: { images, answersByName },
    compute: ({ images, answersByName }) =>
      images.map((use) => ({
        ...use,
        answer: (answersByName.get(questionName(questionOn(use))) ?? NEVER_ASKED) as Answer<About>,
      })),
  });
  const questions = defineView({ uses: { images }, compute: ({ images }) => images.map(questionOn) });
  return Object.assign(view, { questions });
}

/** The questions that a check with these inputs has for registries. */
export const questionsBehind = (inputs: Views): View<Question[]>[] =>
  viewsBehind(inputs).flatMap((view) => (view as Partial<AskingView>).questions ?? []);
