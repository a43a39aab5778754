import { expect } from 'chai';
import { labelKeysInData } from '../../snapshot/label-keys.ts';
import { keysInText } from './keys-in-text.ts';

const KEY = 'example.com/zone';

describe('keysInText', () => {
  for (const [name, text] of [
    ['', `--selector=tier=web,${KEY}!=a`],
    ['', `--selector=${KEY} in (a, b)`],
    ['', `--selector=!${KEY}`],
    ['', `--register-with-taints=${KEY}:NoSchedule`],
    ['NODE_LABELS', `${KEY}:a`],
    ['ZONE', KEY],
    ['config.yaml', `image: app:1\nnodeSelector:\r\n  ${KEY}: a\r\n`],
    ['config.yaml', `url: https://example.com\ntolerations:\n  - key: ${KEY}\n`],
    ['config.json', `{"image":"app","nodeSelector":{"${KEY}":"a"}}`],
    ['config.toml', `"${KEY}" = "a"`],
    ['template', `{{ index .Labels "${KEY}" }}`],
  ]) {
    it(`finds the key in ${name}: ${JSON.stringify(text)}`, () => expect(keysInText(name, text)).to.eql([KEY]));
  }

  for (const [name, text] of [
    ['', `--docs=https://${KEY}`],
    ['', `--next=${KEY}?page=1`],
    ['', `--upstream=${KEY}/a`],
    ['', `--agent=${KEY}:1.2`],
    ['', `--agent=${KEY}@sha256:abab`],
    ['', `--sidecar-image=${KEY}`],
    ['', `--controller-class=${KEY}`],
    ['', `git@${KEY}`],
    ['RELATED_IMAGE_ZONE_LABELLER', KEY],
    ['IMAGE_REGISTRY', KEY],
    ['config.yaml', `images:\n  - ${KEY}\n`],
    ['config.yaml', 'apiVersion: example.com/v1beta2'],
    ['config.yaml', `# ${KEY}: a`],
    ['config.yaml', 'help: example.com/index.html'],
  ]) {
    it(`finds none in ${name}: ${JSON.stringify(text)}`, () => expect(keysInText(name, text)).to.eql([]));
  }

  it("keeps nothing of a ConfigMap's data that could be a credential", () => {
    const data = {
      password: 'example.com/sesame',
      hook: 'example.com/T0K3N9xQ',
      settings: `token: example.com/sesame\nzoneLabel: ${KEY}\n`,
    };
    expect(labelKeysInData({ data })).to.eql({ settings: [KEY] });
  });
});
