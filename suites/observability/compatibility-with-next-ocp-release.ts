import { compliant, defineCheck, faultsOr, nonCompliant, unknown } from '../../lib/check/check.ts';
import { customType, SERVICE_ACCOUNT } from '../../lib/kubernetes/api/kinds.ts';
import { type KubeObject, nameOf, reference } from '../../lib/kubernetes/api/objects.ts';
import { getOrCreate, unique } from '../../lib/support/collections.ts';
import { kubernetesMinorOf, openShift } from '../../lib/views/cluster/openshift.ts';
import { environment, lookup } from '../../lib/views/resources.ts';
import { manifests, openShiftOperator } from '../examples.ts';
import { COMMON } from '../scenarios.ts';

interface RequestLog {
  byNode?: { byUser?: { username: string }[] }[];
}

interface ApiRequestCount extends KubeObject {
  status?: { removedInRelease?: string; currentHour?: RequestLog; last24h?: RequestLog[] };
}

const API_REQUEST_COUNT = customType<ApiRequestCount>(
  'apiserver.openshift.io',
  'APIRequestCount',
  'apirequestcounts',
  'Cluster',
);

const usersOf = ({ status = {} }: ApiRequestCount): string[] =>
  unique(
    [status.currentHour ?? {}, ...(status.last24h ?? [])]
      .flatMap(({ byNode = [] }) => byNode)
      .flatMap(({ byUser = [] }) => byUser.map(({ username }) => username)),
  );

const usedUntil = (api: string, removal: string): string =>
  manifests(
    openShiftOperator('4.15.9'),
    `
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: web, namespace: shop}`,
    `
    apiVersion: apiserver.openshift.io/v1
    kind: APIRequestCount
    metadata: {name: ${api}}
    status:
      removedInRelease: "${removal}"
      last24h: [{byNode: [{byUser: [{username: "system:serviceaccount:shop:web"}]}]}]`,
  );

export const compatibilityWithNextOcpRelease = defineCheck({
  id: 'observability-compatibility-with-next-ocp-release',
  suite: 'observability',
  ...COMMON,
  mandatoryIn: [],
  description:
    "In the last 24 hours, no service account of the target namespaces called an API that the next Kubernetes release removes. OpenShift's APIRequestCounts are the evidence; they name only each node's busiest callers.",
  rationale:
    'A client of a removed API breaks at the upgrade, and no manifest shows which APIs a program calls while it runs.',
  remediation: 'Move the program that runs under the service account to the API version that replaces the removed one.',
  certsuite: {
    comparison: 'mixed',
    difference:
      "A caller is matched by namespace and name; certsuite matches the name alone, so anyone's `default` account fails yours. Without APIRequestCounts it is skipped, or an error if they are forbidden, where certsuite passes.",
  },
  examples: {
    failing: usedUntil('flowschemas.v1beta2.flowcontrol.apiserver.k8s.io', '1.29'),
    passing: usedUntil('flowschemas.v1beta3.flowcontrol.apiserver.k8s.io', '1.32'),
  },
  inputs: {
    openShift,
    environment,
    counts: lookup(API_REQUEST_COUNT),
    accounts: lookup(SERVICE_ACCOUNT, { optional: true, metadataOnly: true }),
  },
  skipReason: 'The input holds no APIRequestCount, which only OpenShift keeps.',
  whyPassedOver: ({ counts }) => counts.all.length > 0 && 'No service account is in scope.',
  *run({ openShift, environment, counts, accounts }, { config }) {
    if (counts.all.length === 0) return;
    const minor = openShift?.kubernetesMinor ?? kubernetesMinorOf(environment.serverVersion);
    const targets = new Set(environment.namespaces);
    const accountsUnread = config.targets.namespaces.length === 0 && accounts.unread();
    const apisByAccount = new Map<KubeObject, ApiRequestCount[]>(accounts.all.map((account) => [account, []]));
    // A caller counts even where its ServiceAccount could not be read.
    const unlisted = new Map<string, KubeObject>();
    for (const api of counts.all.filter(({ status }) => status?.removedInRelease)) {
      for (const user of usersOf(api)) {
        const [, namespace = '', name = ''] = /^system:serviceaccount:([^:]+):(.+)$/.exec(user) ?? [];
        // Where accounts could not be listed, a namespace may be under test although nothing in it was seen.
        if (!namespace || !(targets.has(namespace) || accountsUnread)) continue;
        const account =
          accounts.named(name, namespace) ??
          getOrCreate(unlisted, user, () => reference('v1', SERVICE_ACCOUNT.kind, name, namespace));
        getOrCreate(apisByAccount, account, () => []).push(api);
      }
    }
    for (const [account, apis] of apisByAccount) {
      const faults = apis.flatMap((api) => {
        const removal = api.status?.removedInRelease ?? '';
        const removalMinor = kubernetesMinorOf(removal);
        const place = {
          subject: account,
          key: nameOf(api),
          fields: { api: [nameOf(api)], removedInRelease: [removal] },
        };
        const actual = `It called ${nameOf(api)}, which Kubernetes ${removal} removes`;
        if (minor === undefined || removalMinor === undefined)
          return unknown(place, `${actual}. The input does not show whether that is the next release.`);
        return removalMinor <= minor + 1 ? nonCompliant(place, `${actual}. The cluster runs 1.${minor}.`) : [];
      });
      yield* faultsOr(
        faults,
        compliant(account, 'It is not among the callers of an API that the next release removes.'),
      );
    }
  },
});
