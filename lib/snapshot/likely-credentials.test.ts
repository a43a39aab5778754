import { expect } from 'chai';
import { redactText } from './credentials.ts';
import { showsCredential } from './likely-credentials.ts';

const alarms = (script) => showsCredential('start.sh', redactText(script));

describe('a script', () => {
  it('holds no credential if it only reads one', () => {
    for (const script of [
      'export DB_PASSWORD="$(cat "${DB_PASSWORD_FILE}")"',
      'DB_PASSWORD=$(< /run/secrets/db)',
      'DB_PASSWORD=`vault kv get -field=a b`',
      'DB_PASSWORD="$(echo "$ENCODED" | base64 -d)"',
      'DB_PASSWORD="${ADMIN_PASSWORD:-}"',
      'DB_PASSWORD="${ADMIN_PASSWORD:-$ROOT_PASSWORD}"',
      'DB_PASSWORD="${ADMIN_PASSWORD:-$(cat /run/db)}"',
      ': "${DB_PASSWORD:?must be set}"; API_TOKEN=$1; run --password "$password"',
      '[[ "$DB_PASSWORD" == "" ]] || [ "${DB_PASSWORD}" = none ]',
      'psql "postgres://web:${DB_PASSWORD}@db/shop"; mysql -p"$DB_PASSWORD"',
      'curl -u "web:$TOKEN" -H "Authorization: Bearer $TOKEN" example.com',
      'password = os.environ["DB_PASSWORD"]',
      'password: {{ .Values.password }}',
      'password = $__file{/etc/secrets/db}',
    ])
      expect(alarms(script), script).to.equal(false);
  });

  it('holds one if it spells it out', () => {
    for (const script of [
      'export DB_PASSWORD="hunter2"',
      'DB_PASSWORD="${ADMIN_PASSWORD:-hunter2}"',
      'DB_PASSWORD="$(echo hunter2)"',
      'DB_PASSWORD=$(echo hunter2 | base64)',
      "DB_PASSWORD='$hunter2'",
      "DB_PASSWORD='$2y$10$hunter2'",
      'DB_PASSWORD="${PREFIX}hunter2"',
      '$password = "hunter2";',
    ])
      expect([alarms(script), redactText(script).includes('hunter2')], script).to.eql([true, false]);
  });
});
