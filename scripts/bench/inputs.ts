// Puts the workload where it is read from: manifest files, an export, or a control plane.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import pLimit from 'p-limit';
import type { KubeObject } from '../../lib/kubernetes/api/objects.ts';
import { unique } from '../../lib/support/collections.ts';
import type { ControlPlane } from '../control-plane.ts';
import { node, PODS_PER_NODE, running } from './running-pods.ts';
import { application, type Create, createApplication, namespaceOfApp, PODS_PER_APP, range } from './workload.ts';

/** One YAML file for each Deployment and its Service. Returns the folder. */
export function writeManifests(folder: string, count: number): string {
  mkdirSync(folder);
  for (const index of range(count)) {
    const { deployment, service } = application(index);
    // Through JSON, so that equal parts are spelt out and do not become aliases.
    const documents = [deployment, service].map((object) => dump(JSON.parse(JSON.stringify(object))));
    writeFileSync(join(folder, `app-${index}.yaml`), documents.join('---\n'));
  }
  return folder;
}

const EXPORTED_PER_FILE = 5000;

/** Observed objects as JSON lists, like those of `kubectl get -o json`. Returns the folder. */
export async function writeExport(
  folder: string,
  count: number,
  make: (index: number, create: Create) => Promise<void>,
): Promise<string> {
  mkdirSync(folder);
  const objects: KubeObject[] = [];
  const create: Create = (object) => {
    const observed = { ...object, metadata: { ...object.metadata, uid: `uid-${objects.length}` } };
    objects.push(observed);
    return Promise.resolve(observed);
  };
  for (const index of range(count)) await make(index, create);
  for (let start = 0; start < objects.length; start += EXPORTED_PER_FILE) {
    const items = objects.slice(start, start + EXPORTED_PER_FILE);
    writeFileSync(join(folder, `${start}.json`), JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  }
  return folder;
}

function creatorIn(plane: ControlPlane): Create {
  const send = async (method: string, path: string, object: KubeObject): Promise<KubeObject> => {
    const { code, body } = await plane.request<KubeObject>(method, path, object);
    if (code > 201) throw new Error(`${method} ${path} gave ${code}: ${JSON.stringify(body)}`);
    return body;
  };
  return async (object) => {
    const { apiVersion, kind, metadata, status } = object;
    const place = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
    const path = `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${place}/${kind.toLowerCase()}s`;
    const created = await send('POST', path, object);
    return status ? send('PUT', `${path}/${metadata.name}/status`, { ...created, status }) : created;
  };
}

export async function fillCluster(plane: ControlPlane, pods: number, { areRunning = false } = {}): Promise<void> {
  const create = creatorIn(plane);
  const apps = range(pods / PODS_PER_APP);
  for (const name of unique(apps.map(namespaceOfApp)))
    await create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  const nodes = areRunning ? pods / PODS_PER_NODE : 0;
  for (const index of range(nodes)) await create(node(index));
  let started = 0;
  const start: Create = (object) => create(object.kind === 'Pod' ? running(object, started++, nodes) : object);
  await pLimit(32).map(apps, (index) => createApplication(index, areRunning ? start : create));
}

/** Bare pods with an unpinned image, as one List. */
export function writePods(file: string, count: number): void {
  const items = range(count).map((index) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `web-${index}`, namespace: 'shop' },
    spec: { containers: [{ name: 'main', image: 'registry.example.com/web:1.0' }] },
  }));
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
}
