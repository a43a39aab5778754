// The images that the workloads under test run or mount.
import { type ImageReference, type ParsedImage, parseImage } from '../../kubernetes/images/image-reference.ts';
import { extended } from '../../support/collections.ts';
import type { Place } from '../place.ts';
import { defineView, type View } from '../view.ts';
import { type Container, containersAsRun } from '../workloads/containers.ts';
import type { Workload } from '../workloads/workloads.ts';
import { whyFilledIn } from './filled-in.ts';

export interface ImageUse<Parsed = ParsedImage> {
  text: string;
  parsed: Parsed;
  /** With the field `image`. */
  place: Place;
  /** The container that runs it, if one does. */
  container?: Container;
}

export const imageUse = (text: string, place: Place): ImageUse => ({
  text,
  parsed: parseImage(text),
  place: extended(place, { fields: { image: [text], ...place.fields } }),
});

function imageOf(container: Container): ImageUse {
  const { text, parsed, place } = imageUse(container.spec.image ?? '', container.at('image'));
  return { text, parsed, place, container };
}

/** An override may leave the image to its operator. One that the platform fills in is unseen. */
export const namesItsImage = (container: Container): boolean =>
  (Boolean(container.spec.image) || !container.workload.isPartial) && !whyFilledIn(container);

export const isWellFormed = (use: ImageUse): use is ImageUse<ImageReference> => use.parsed.fault === undefined;

export const imagesOfWorkload = (workload: Workload, containers: Container[]): ImageUse[] => [
  ...containers.filter(namesItsImage).map(imageOf),
  ...(workload.spec.volumes ?? []).flatMap(({ name, image }, index) => {
    if (!image) return [];
    const place = { ...workload.at(`spec.volumes[${index}].image.reference`), key: `volume ${name}` };
    return imageUse(image.reference ?? '', place);
  }),
];

export const images: View<ImageUse[]> = defineView({
  uses: { containersAsRun },
  compute: ({ containersAsRun }, { store }) =>
    [...containersAsRun].flatMap(([workload, { all, reimaged }]) => {
      const uses = [...imagesOfWorkload(workload, all), ...reimaged.map(imageOf)];
      const { builtImages } = store.entryOf(workload.object);
      return builtImages ? uses.filter(({ text }) => !builtImages.includes(text)) : uses;
    }),
});

/** A malformed reference is one fault, which images-valid-reference reports. The other checks leave it out. */
export const wellFormedImages: View<ImageUse<ImageReference>[]> = defineView({
  uses: { images },
  compute: ({ images }) => images.filter(isWellFormed),
});
