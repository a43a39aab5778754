// The fields of an ApplicationSet. Those of its template are an Application's, and are checked there.
import * as z from 'zod';
import { fields, flag, list, map, optional } from '../../gitops/fields.ts';
import { labelSelector, stringMap } from '../../sets/generated.ts';

const string = optional(z.string());
const template = optional(
  fields({
    metadata: optional(fields({ name: string, labels: stringMap, annotations: stringMap }, 'namespace finalizers')),
    spec: optional(map),
  }),
);
const patterns = list(fields({ path: z.string(), exclude: flag }));

/** These ask a server, so what they hold does not matter. */
export const ASKING_GENERATORS = ['scmProvider', 'pullRequest', 'plugin', 'clusterDecisionResource'] as const;

/** Its children are read in their turn. */
export const generatorSchema = fields({
  list: optional(fields({ elements: list(map), elementsYaml: string, template })),
  git: optional(
    fields(
      {
        repoURL: z.string(),
        revision: string,
        directories: patterns,
        files: patterns,
        pathParamPrefix: string,
        values: stringMap,
        template,
      },
      'requeueAfterSeconds',
    ),
  ),
  clusters: optional(fields({ selector: optional(labelSelector), values: stringMap, flatList: flag, template })),
  matrix: optional(fields({ generators: list(map), template })),
  merge: optional(fields({ generators: list(map), mergeKeys: z.array(z.string()).min(1), template })),
  scmProvider: optional(map),
  pullRequest: optional(map),
  plugin: optional(map),
  clusterDecisionResource: optional(map),
  selector: optional(labelSelector),
});

export const applicationSetSchema = fields(
  {
    generators: z.array(map),
    template,
    templatePatch: string,
    goTemplate: flag,
    goTemplateOptions: list(z.string().regex(/^missingkey=(default|invalid|zero|error)$/)),
  },
  'syncPolicy strategy preservedFields ignoreApplicationDifferences applyNestedSelectors',
);

export type ApplicationSetSpec = z.output<typeof applicationSetSchema>;
export type GeneratorSpec = z.output<typeof generatorSchema>;
