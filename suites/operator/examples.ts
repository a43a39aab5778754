// Shorthands for the examples of operator and tenancy checks.
import { csv, manifests, operatorGroup } from '../examples.ts';

/** A CSV that asks for one RBAC rule across the cluster. */
export const csvGranted = (rule: string): string =>
  csv({
    spec: `
      install:
        spec:
          clusterPermissions:
            - serviceAccountName: widget
              rules:
                - ${rule}`,
  });

/** A CSV with one deployment. `container` holds its container's other fields, on one line. */
export const csvRunning = (container: string, parts: { metadata?: string; spec?: string } = {}): string =>
  csv({
    ...parts,
    spec: `${parts.spec ?? ''}
install:
  spec:
    deployments:
      - name: widget
        spec:
          selector: {matchLabels: {app: widget}}
          template:
            metadata: {labels: {app: widget}}
            spec:
              containers:
                - {name: manager, ${container}}`,
  });

export const OWNS_WIDGETS = 'customresourcedefinitions: {owned: [{name: widgets.example.com, kind: Widget}]}';

/** With a status it is as a cluster shows it. */
export const subscription = (spec: string, status = ''): string => `
  apiVersion: operators.coreos.com/v1alpha1
  kind: Subscription
  metadata: {name: widget, namespace: operators${status && ', uid: 9c4e71b0'}}
  spec: {name: widget, ${spec}}
  ${status && `status: {${status}}`}`;

/** An operator that OLM has installed, as a cluster shows it, with these conditions of its Subscription. */
export const installedWith = (conditions: string): string =>
  manifests(
    csv({ observed: true, status: 'phase: Succeeded' }),
    operatorGroup('shop'),
    subscription('source: partners', `installedCSV: widget.v1.2.0${conditions && `, conditions: [${conditions}]`}`),
  );

export const INSTALLED_OPERATOR = installedWith('');

const INSTALLED = '{type: Installed, status: "True"}';

/** A ClusterExtension that asks for `version`. With `installed` it is as a cluster shows it. */
export const extension = (version: string, installed?: string): string => `
  apiVersion: olm.operatorframework.io/v1
  kind: ClusterExtension
  metadata: {name: widget${installed ? ', uid: 5d1c0a7e' : ''}}
  spec:
    namespace: operators
    source:
      sourceType: Catalog
      catalog: {packageName: widget, version: "${version}"}
  ${installed ? `status: {conditions: [${INSTALLED}], install: {bundle: {version: ${installed}}}}` : ''}`;
