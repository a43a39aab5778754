import { compliant, defineCheck, nonCompliant, unknown } from '../../lib/check/check.ts';
import { isWellFormed } from '../../lib/views/images/images.ts';
import { indirectImages } from '../../lib/views/images/indirect-images.ts';
import { DIGEST, pod } from '../examples.ts';
import { pinFix } from '../pin-fix.ts';

const managerWithAgent = (image: string): string =>
  pod({
    container: `
      env:
        - name: AGENT_IMAGE
          value: ${image}`,
  });

export const indirectPinned = defineCheck({
  id: 'images-indirect-pinned',
  suite: 'images',
  tags: ['core'],
  mandatoryIn: ['default'],
  description:
    "Every image that something will start later has a digest. Those are a CSV's `relatedImages`, a catalog's bundle and related images, the fields in the spec of a custom resource that are named like `image`, `imageName` or `backupImage`, and the defaults of a declared CRD. So are env variables and flags named like `AGENT_IMAGE`, `AGENT_IMG`, `RELATED_IMAGE_*` or `--sidecar-image`, also in a Subscription, and where the value is JSON or comes from a ConfigMap. Under other names a value counts only if it has a path and a tag or digest, and either the name has the word image or the value has the registry and organisation of the container's own image.",
  rationale:
    'An operator whose own image is pinned can still start agents, sidecars and operands by tag. Those often hold more privilege than the operator, and no manifest shows them as containers.',
  remediation:
    'Append the digest to the value: `agent:1.4.2@sha256:…`. `kube-certify fix --registries --write` does it, and `crane digest IMAGE` prints it.',
  examples: {
    failing: managerWithAgent('registry.example.com/agent:1.4.2'),
    passing: managerWithAgent(`registry.example.com/agent:1.4.2@${DIGEST}`),
  },
  inputs: { indirectImages },
  skipReason: 'No env variable, flag, CSV, catalog, CRD or custom resource in scope names an image.',
  *run({ indirectImages: { uses, unseen } }) {
    for (const use of uses.filter(isWellFormed)) {
      const { text, parsed, place } = use;
      // An operator may append a tag of its own to a bare repository.
      const fix = parsed.tag ? pinFix(use) : undefined;
      yield parsed.digest
        ? compliant(place, 'The image is pinned by its digest.')
        : { ...nonCompliant(place, `The image ${text} in ${place.fields?.source} has no digest.`), fix };
    }
    for (const { place, reason } of unseen) yield unknown(place, reason);
  },
});
