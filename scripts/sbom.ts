// The bundle hides its libraries from scanners, so the package names them in a CycloneDX document that npm makes.
import { execFileSync } from 'node:child_process';

interface Sbom {
  metadata: { component: { 'bom-ref': string } };
  components: { 'bom-ref': string }[];
}

/** `packages` are those in the bundle, each as NAME@VERSION. npm lists the build's tools too. */
export function sbomOf(packages: string[]): string {
  const flags = ['--sbom-format=cyclonedx', '--sbom-type=application', '--package-lock-only', '--include=dev'];
  const all = JSON.parse(execFileSync('npm', ['sbom', ...flags], { encoding: 'utf8', maxBuffer: 1 << 26 })) as Sbom;
  const bundled = new Map(
    all.components.filter((each) => packages.includes(each['bom-ref'])).map((each) => [each['bom-ref'], each]),
  );
  const missing = packages.filter((name) => !bundled.has(name));
  if (missing.length > 0) throw new Error(`package-lock.json lacks ${missing.join(', ')}. Run "npm ci".`);
  const sbom = {
    ...all,
    // npm names it after the folder of the checkout.
    metadata: { ...all.metadata, component: { ...all.metadata.component, name: 'kube-certify' } },
    // They are tools of the build to npm, and a part of the product to its users.
    components: [...bundled.values()].map((component) => ({ ...component, scope: 'required', properties: undefined })),
    dependencies: [{ ref: all.metadata.component['bom-ref'], dependsOn: [...bundled.keys()] }],
  };
  return `${JSON.stringify(sbom, null, 2)}\n`;
}
