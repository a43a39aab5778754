import { expect } from 'chai';
import { workspace } from '../../../../../test/support/command.ts';
import { parseConfig } from '../../../../config/load.ts';
import { valueAdvice } from '../../../../snapshot/chart-values.ts';
import { createContext } from '../../context.ts';
import { readManifest } from '../../manifest.ts';
import { nameValues } from './value-names.ts';

const TEMPLATE = `apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
spec:
  {{- if .Values.network.host }}
  hostNetwork: true
  {{- end }}
  {{- with .Values.pod }}
  securityContext: {runAsUser: {{ .user }}, fsGroup: {{ $.Values.global.group }}}
  {{- end }}
  serviceAccountName: {{ include "web.account" . }}
  containers:
    {{- if .Values.proxy }}
    - name: proxy
      image: {{ .Values.proxy.image }}
    {{- end }}
    - name: {{ .Chart.Name }}
      image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
      {{- with .Values.security }}
      securityContext:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- with .Values.sidecars }}{{ toYaml . | nindent 4 }}{{ end }}
`;

const RENDERED = `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  hostNetwork: true
  securityContext: {runAsUser: 0, fsGroup: 0}
  serviceAccountName: default
  containers: [{name: web, image: "web:1"}]
`;

async function adviceOn(source, rendered = RENDERED) {
  const { folder } = workspace({
    'templates/pod.yaml': TEMPLATE,
    'charts/db/Chart.yaml': 'name: db',
    'charts/db/templates/pod.yaml': TEMPLATE,
  });
  const output = `---\n# Source: web/${source}\n${rendered}`;
  const manifest = readManifest(output, 'release.yaml');
  const context = createContext({ config: parseConfig({}), folders: [], isExcluded: () => false });
  await nameValues([manifest], folder, output, context).finally(context.runner.close);
  return (path) => valueAdvice(manifest.entries[0].origin, `spec.${path}`)?.replace(/^.* values? |\.$/g, '');
}

describe('the value to set', () => {
  it('is named where the template says it plainly', async () => {
    const advice = await adviceOn('templates/pod.yaml');
    expect(advice('hostNetwork')).to.equal('network.host');
    expect(advice('securityContext.runAsUser')).to.equal('pod.user');
    expect(advice('containers[0].image')).to.equal('image.repository and image.tag');
    expect(advice('containers[0].securityContext.capabilities.drop')).to.equal('security.capabilities.drop');
    expect([advice('serviceAccountName'), advice('containers[0].resources')]).to.eql([undefined, undefined]);
  });

  it("stands under its subchart's name, unless it is global", async () => {
    const advice = await adviceOn('charts/db/templates/pod.yaml');
    expect([advice('hostNetwork'), advice('securityContext.fsGroup')]).to.eql(['db.network.host', 'global.group']);
  });

  it('is not guessed for a container that the template does not name', async () => {
    const advice = await adviceOn('templates/pod.yaml', RENDERED.replace('}]', '}, {name: added, image: "a:1"}]'));
    expect([advice('containers[0].image'), advice('containers[1].image')]).to.eql([undefined, undefined]);
  });
});
