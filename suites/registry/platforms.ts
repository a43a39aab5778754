import { compliant, defineCheck, nonCompliant, type Place, unknown } from '../../lib/check/check.ts';
import { isA } from '../../lib/kubernetes/api/objects.ts';
import {
  formatPlatform,
  parsePlatform,
  type Platform,
  platformsOfCsv,
  platformsOfPod,
  servesPlatform,
} from '../../lib/kubernetes/images/platforms.ts';
import { CSV } from '../../lib/kubernetes/olm/olm.ts';
import { groupBy, unique } from '../../lib/support/collections.ts';
import { listed } from '../../lib/support/text.ts';
import { csvs } from '../../lib/views/operators/operators.ts';
import { askRegistry } from '../../lib/views/registry/answers.ts';
import { everyImage, unseenImages } from '../../lib/views/registry/images.ts';
import { defineView } from '../../lib/views/view.ts';
import { judgeAnswers, REGISTRY, registryExamples } from '../registry-rules.ts';

interface WantedPlatform {
  platform: Platform;
  by: string;
}

const wantedBy = (by: string, platforms: Platform[]): WantedPlatform[] =>
  platforms.filter(formatPlatform).map((platform) => ({ platform, by }));

/** The platforms that the config, and the CSV that is or owns the subject, want of an image. */
const wantedAt = defineView({
  uses: { csvs },
  compute({ csvs }, { config }) {
    const configured = wantedBy('images.platforms', config.images.platforms.map(parsePlatform));
    const csvsByUid = new Map(csvs.map((csv) => [csv.metadata.uid, csv]));
    return ({ subject }: Place): WantedPlatform[] => {
      const owners = subject.metadata.ownerReferences?.flatMap(({ uid }) => (uid && csvsByUid.get(uid)) || []);
      const csv = isA(subject, CSV) ? subject : owners?.[0];
      return [...configured, ...wantedBy("the CSV's labels", platformsOfCsv(csv?.metadata.labels))];
    };
  },
});

const imagesWithWants = defineView({
  uses: { everyImage, wantedAt },
  compute: ({ everyImage, wantedAt }) =>
    everyImage.flatMap((use) => {
      const placed = use.container ? platformsOfPod(use.container.podSpec) : [];
      const wanted = [...wantedAt(use.place), ...wantedBy("the pod's placement", placed)];
      return wanted.length > 0 ? [{ ...use, wanted }] : [];
    }),
});

const namesOf = (wanted: WantedPlatform[]): string[] => unique(wanted.map(({ platform }) => formatPlatform(platform)));

const AMD64 = parsePlatform('linux/amd64');

export const platforms = defineCheck({
  ...REGISTRY,
  id: 'registry-platforms',
  description:
    "Every image is built for each platform of `images.platforms`, for each that its pod's node selector, required node affinity or `os` names, and for each that its CSV claims in `operatorframework.io/arch.*` and `os.*` labels.",
  rationale:
    'The scheduler does not look at images. On a node of another architecture the pull fails, or the container ends at once with "exec format error".',
  remediation:
    'Build the image for the missing platform and pin the digest of its index, or stop asking for that platform.',
  examples: registryExamples(
    'platforms',
    {
      failing: ['The image is built for linux/amd64 alone.', { found: { platforms: [AMD64] } }],
      passing: [
        'The image is built for linux/amd64 and linux/arm64.',
        { found: { platforms: [AMD64, parsePlatform('linux/arm64')] } },
      ],
    },
    { spec: 'nodeSelector: {kubernetes.io/arch: arm64}' },
  ),
  inputs: { images: askRegistry('platforms', imagesWithWants), unseenImages, wantedAt },
  skipReason: "Neither images.platforms, a pod's placement nor a CSV's labels ask for a platform.",
  run: ({ images, unseenImages, wantedAt }) => [
    ...judgeAnswers(images, ({ platforms }, { text, place, wanted }) => {
      const missing = wanted.filter(({ platform }) => !platforms.some((built) => servesPlatform(built, platform)));
      if (missing.length === 0) return compliant(place, `The image is built for ${listed(namesOf(wanted))}.`);
      const built = unique(platforms.map(formatPlatform)).filter(Boolean);
      const lacks = [...groupBy(missing, ({ by }) => by)].map(([by, some]) => `${listed(namesOf(some))} (${by})`);
      return nonCompliant(
        place,
        `The image ${text} is built for ${listed(built) || 'no platform'}, and lacks ${listed(lacks)}.`,
        { platforms: built, missing: namesOf(missing) },
      );
    }),
    ...unseenImages
      .filter(({ place }) => wantedAt(place).length > 0)
      .map(({ place, reason }) => unknown(place, reason)),
  ],
});
