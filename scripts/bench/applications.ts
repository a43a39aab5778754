// Argo CD Applications that each deploy a folder of their own, and a tenth as many whose chart is unseen.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { packageFile } from '../../lib/support/package-files.ts';
import { compare, type Figure } from './measure.ts';
import { range } from './workload.ts';

function writeApplications(repository: string, count: number): void {
  mkdirSync(join(repository, 'argocd'), { recursive: true });
  for (const index of range(count)) {
    const name = `app-${index}`;
    const spec = {
      project: 'default',
      destination: { name: 'in-cluster', namespace: name },
      source: { repoURL: 'https://git.example.com/shop.git', path: `apps/${name}` },
    };
    const metadata = { name, namespace: 'argocd' };
    const application = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata, spec };
    const containers = [{ name: 'main', image: 'registry.example.com/shop:1.0' }];
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec: { containers } };
    mkdirSync(join(repository, 'apps', name), { recursive: true });
    writeFileSync(join(repository, 'apps', name, 'pod.yaml'), dump(pod));
    writeFileSync(join(repository, 'argocd', `${name}.yaml`), dump(application));
    const source = { repoURL: 'https://charts.example.com', chart: 'cache', targetRevision: '1.0.0' };
    const remote = { ...application, metadata: { ...metadata, name: `cache-${index}` }, spec: { ...spec, source } };
    if (index % 10 === 0) writeFileSync(join(repository, 'argocd', `cache-${index}.yaml`), dump(remote));
  }
}

export function measureApplications(folder: string, count: number): Promise<Record<'once' | 'ten times', Figure>> {
  const run = (applications: number): string[] => {
    const name = `applications-${applications}`;
    writeApplications(join(folder, name), applications);
    return [process.execPath, packageFile('dist/cli.js'), 'run', '--from', name];
  };
  return compare({ once: run(count), 'ten times': run(count * 10) }, 3, folder);
}
