import { workspace } from './command.ts';

const MARKUP = '<img src=x> *not bold* [a](b) \u001b[2J';
/** A folder whose config has a plugin with markup in its text. Every command names that config. */
export function withPlugin() {
  const place = workspace({
    'kube-certify.yaml': 'plugins: [./team.mjs]',
    'team.mjs': `export default ({ views }) => ({
      id: 'team-owner', suite: 'team', inputs: { workloads: views.workloads }, run: () => [],
      description: ${JSON.stringify(`# ${MARKUP}`)}, remediation: 'Add \`<owner>\`.' });`,
  });
  return { ...place, cli: (args) => place.cli([...args, '--config', 'kube-certify.yaml']) };
}
