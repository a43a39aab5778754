import { dirname } from 'node:path';
import { expect } from 'chai';
import { readPackageFile } from '../lib/support/package-files.ts';
import { beforeWithPrograms } from './support/cluster.ts';
import { workspace } from './support/command.ts';
import { chart, locateRenderers, podText } from './support/repository.ts';

const page = readPackageFile('docs/gitops.md');
const sectionOf = (title) => page.split(/^## /m).find((section) => section.startsWith(`${title}\n`));
const filesIn = (section) =>
  Object.fromEntries([...section.matchAll(/```yaml\n(# (\S+)\n[^]*?)```/g)].map(([, text, name]) => [name, text]));

const words = (text) => text.replace(/\s+/g, ' ').trim();

const SHOP = {
  ...chart('charts/shop', 'shop'),
  'charts/shop/templates/pod.yaml': podText('{{ .Release.Name }}', 'registry.example.com/shop:{{ .Values.tag }}'),
  'charts/shop/values.yaml': 'tag: "1.0"',
  'charts/shop/prod.yaml': 'tag: stable',
};

const cli = (files, args) =>
  workspace({ ...SHOP, ...files }).cli(args, { env: { PATH: locateRenderers().map(dirname).join(':') } });

describe('docs/gitops.md', () => {
  beforeWithPrograms(locateRenderers);

  for (const title of ['Flux', 'Argo CD'])
    it(`shows what a run on its example of ${title} prints`, async () => {
      const section = sectionOf(title);
      const [, command, output] = /```console\n\$ kube-certify (.*)\n([^]*?)```/.exec(section);
      const { stdout } = await cli(filesIn(section), command.split(' '));
      for (const part of output.split('…')) expect(words(stdout)).to.include(words(part));
    });
});
