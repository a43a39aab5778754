// A person's word on a control that no check decides. It never changes the status of any other.
import type { Config } from '../config/config.ts';
import type { FrameworkReport } from '../report/report.ts';
import { groupBy } from '../support/collections.ts';
import { suggestion } from '../support/text.ts';

type Attestation = Config['attestations'][number];

/** Why it has no effect. One for a framework that is not in the run has none, and is no mistake. */
function faultOf(
  { control: id, date, expires }: Attestation,
  { controls }: FrameworkReport,
  today: string,
): string | undefined {
  const control = controls.find((each) => each.id === id);
  if (!control)
    return `names no control of that framework.${suggestion(
      id,
      controls.map((each) => each.id),
    )}`;
  if (control.status !== 'manual') return 'has no effect, since checks decide that control. Remove it.';
  if (expires !== undefined && expires < today) return `expired on ${expires}. Confirm the control again.`;
  // Its day may have begun where it was written, and not yet in UTC.
  return Date.parse(date) - Date.parse(today) > 86_400_000
    ? `is dated ${date}, after this run. Correct its date.`
    : undefined;
}

export function withAttestations(
  frameworks: FrameworkReport[] | undefined,
  attestations: Attestation[],
  takenAt: string,
): { frameworks?: FrameworkReport[]; warnings: string[] } {
  const warnings: string[] = [];
  const inForce = attestations.filter((attestation, index) => {
    const framework = frameworks?.find(({ id }) => id === attestation.framework);
    const fault = framework && faultOf(attestation, framework, takenAt.slice(0, 10));
    if (fault) warnings.push(`The entry attestations[${index}] for ${framework.id} ${attestation.control} ${fault}`);
    return framework && !fault;
  });
  const byControl = groupBy(inForce, ({ framework, control }) => `${framework} ${control}`);
  const attested = frameworks?.map((framework) => ({
    ...framework,
    controls: framework.controls.map((control) => {
      const [own] = byControl.get(`${framework.id} ${control.id}`) ?? [];
      if (!own) return control;
      const { statement, by, date, expires } = own;
      return { ...control, status: 'attested' as const, attestation: { statement, by, date, expires } };
    }),
  }));
  return { frameworks: attested, warnings };
}
