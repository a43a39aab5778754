import { compliant, defineCheck, nonCompliant } from '../../lib/check/check.ts';
import { wellFormedImages } from '../../lib/views/images/images.ts';
import { DIGEST, pod } from '../examples.ts';
import { pinFix } from '../pin-fix.ts';

export const digestPinned = defineCheck({
  id: 'images-digest-pinned',
  suite: 'images',
  tags: ['core'],
  mandatoryIn: ['default'],
  description: 'Every image of a container or an image volume has a digest. A tag may stand beside it.',
  rationale:
    'Whoever can push to the registry can point any tag at other content. Only a digest guarantees that what was tested is what runs, and mirrors for disconnected clusters redirect by digest.',
  remediation: 'Append the digest to the reference: `app:1.4.2@sha256:…`. `kube-certify fix --registries` does that.',
  examples: {
    failing: pod({ image: 'registry.example.com/web:1.4.2' }),
    passing: pod({ image: `registry.example.com/web:1.4.2@${DIGEST}` }),
  },
  inputs: { images: wellFormedImages },
  skipReason: 'No workload with a valid image reference is in scope.',
  run: ({ images }) =>
    images.map((use) =>
      use.parsed.digest
        ? compliant(use.place, 'The image is pinned by its digest.')
        : { ...nonCompliant(use.place, `The image ${use.text} has no digest.`), fix: pinFix(use) },
    ),
});
