// The baseline for a live run: it lists the workload as paged JSON, keeps it, and checks nothing.
import { readFileSync } from 'node:fs';
import { adminClient } from '../admin-client.ts';

interface FloorPage {
  metadata: { continue?: string };
  items: { metadata: { managedFields?: unknown } }[];
}

const [server = '', caFile = '', token = ''] = process.argv.slice(2);
const request = adminClient(server, readFileSync(caFile), token);
const objects: object[] = [];

async function list(path: string): Promise<void> {
  for (let next: string | undefined = ''; next !== undefined;) {
    const { body }: { body: FloorPage } = await request<FloorPage>(
      'GET',
      `${path}?limit=500&continue=${encodeURIComponent(next)}`,
    );
    for (const item of body.items) delete item.metadata.managedFields;
    objects.push(...body.items);
    next = body.metadata.continue || undefined;
  }
}

const paths = ['/api/v1/pods', '/apis/apps/v1/deployments', '/apis/apps/v1/replicasets', '/api/v1/services'];
await Promise.all(paths.map(list));
console.log(objects.length);
