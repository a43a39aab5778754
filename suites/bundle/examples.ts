// A small bundle for the catalog's examples. A comment names each of its files.
import { dedent, indented } from '../../lib/support/text.ts';
import { DIGEST } from '../examples.ts';

interface BundleParts {
  /** Entries for the flow map of the CSV's annotations. */
  annotations?: string;
  /** YAML to add to the CSV's spec. */
  spec?: string;
  mode?: string;
  channels?: string;
  /** More files of manifests/, by name. */
  manifests?: Record<string, string>;
}

const IMAGE = `registry.example.com/widget:1.2.0@${DIGEST}`;

const annotationsFile = (channels: string): string => `
  annotations:
    operators.operatorframework.io.bundle.mediatype.v1: registry+v1
    operators.operatorframework.io.bundle.manifests.v1: manifests/
    operators.operatorframework.io.bundle.metadata.v1: metadata/
    operators.operatorframework.io.bundle.package.v1: widget
    operators.operatorframework.io.bundle.channels.v1: "${channels}"`;

const csvFile = ({ annotations, spec = '', mode = 'AllNamespaces' }: BundleParts): string =>
  [
    'apiVersion: operators.coreos.com/v1alpha1',
    'kind: ClusterServiceVersion',
    'metadata:',
    '  name: widget.v1.2.0',
    ...(annotations ? [`  annotations: {${annotations}}`] : []),
    'spec:',
    ...(spec ? [indented(dedent(spec), 2)] : []),
    indented(
      dedent(`
        displayName: Widget
        version: 1.2.0
        installModes: [{type: ${mode}, supported: true}]
        install:
          strategy: deployment
          spec:
            deployments:
              - name: widget
                spec:
                  selector: {matchLabels: {app: widget}}
                  template:
                    metadata: {labels: {app: widget}}
                    spec:
                      containers:
                        - name: manager
                          image: ${IMAGE}`),
      2,
    ),
  ].join('\n');

export const bundle = (parts: BundleParts = {}): string =>
  Object.entries({
    'manifests/widget.clusterserviceversion.yaml': csvFile(parts),
    ...Object.fromEntries(Object.entries(parts.manifests ?? {}).map(([name, text]) => [`manifests/${name}`, text])),
    'metadata/annotations.yaml': annotationsFile(parts.channels ?? 'stable'),
  })
    .map(([file, text]) => `# File: ${file}\n${dedent(text)}`)
    .join('\n---\n');
