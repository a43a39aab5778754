// The check API: all that a check needs besides its views.
import type { Config } from '../config/config.ts';
import type { GroupKind, KubeObject } from '../kubernetes/api/objects.ts';
import type { Fields, Place } from '../views/place.ts';
import type { ValuesOf, Views } from '../views/view.ts';
import type { Fix } from './fix.ts';

export type { Fields, Fix, Place };

export interface Result {
  status: 'compliant' | 'non-compliant' | 'unknown';
  place: Place;
  /** A plain sentence with the actual and the expected value. */
  reason: string;
  fields?: Fields;
  /** The edit that repairs a non-compliant result. */
  fix?: Fix;
  /** Tells --wait to read again, or that waiting is of no use. progress.ts sets it. */
  outlook?: 'may-change' | 'final';
  /** Every field at fault, where one finding stands for several. A baseline knows only their values. */
  paths?: string[];
}

type Judge = (about: Place | KubeObject, reason: string, fields?: Fields) => Result;

const resultWith =
  (status: Result['status']): Judge =>
  (about, reason, fields) => ({ status, place: 'metadata' in about ? { subject: about } : about, reason, fields });

export const compliant: Judge = resultWith('compliant');
export const nonCompliant: Judge = resultWith('non-compliant');
/** For what could not be seen. It makes the check an error. */
export const unknown: Judge = resultWith('unknown');

/** The faults, or if there are none, the result that says the subject was examined. */
export const faultsOr = (faults: Result[], otherwise: Result): Result[] => (faults.length > 0 ? faults : [otherwise]);

/** Manifests in YAML. They are shown in the catalog, and a test runs both through the check. */
export interface Examples {
  failing: string;
  passing: string;
  /** The config that both need. */
  config?: string;
  /** The state that both replace. */
  earlier?: string;
  /** What both need in the snapshot besides manifests, such as a registry's answers. */
  facts?: KubeObject[];
}

/** How a check relates to the check of the same id in Red Hat's certsuite. */
export interface CertsuiteRelation {
  /** "mixed" is stricter in some cases and more lenient in others. */
  comparison: 'same' | 'stricter' | 'more lenient' | 'mixed';
  /** How and why the verdicts differ. */
  difference?: string;
  /** For a check that certsuite completes inside the container: which half is decided here, and which is not. */
  partial?: string;
}

/** A config key, written as "section.key". */
export type ConfigKey = {
  [Section in keyof Config]-?: Config[Section] extends unknown[] | string | undefined
    ? never
    : `${Section}.${keyof Config[Section] & string}`;
}[keyof Config];

export interface RunContext {
  config: Config;
  /** When the snapshot was taken. A check never asks the clock. */
  now: Date;
}

/** In the texts, `backticks` mark code. */
export interface Check<Inputs extends Views = Views> {
  id: string;
  suite: string;
  /** What it requires, in a sentence or two. */
  description: string;
  /** Why that matters. */
  rationale: string;
  /** What to edit. */
  remediation: string;
  /** Words that select it. Profiles pick their checks by these: "core" for our own, "certsuite" for certsuite's. */
  tags: string[];
  /** The profiles that name it mandatory. A profile can add more by its own rule. */
  mandatoryIn: string[];
  /** It decides no verdict unless the config says so, even where --checks alone selects it. */
  advisory?: boolean;
  certsuite?: CertsuiteRelation;
  /** Only a plugin's or a policy's check may lack them. */
  examples?: Examples;
  /** Without a value for at least one of these, it is skipped and nothing is read for it. */
  requires?: ConfigKey[];
  inputs: Inputs;
  /** Views whose subjects it judges through other inputs. They count for coverage, and nothing is read for them. */
  alsoJudges?: Views[string][];
  /** Any object passes it, so a pass does not show that there was something to certify. */
  passesAnything?: boolean;
  /** An object that it judges and that every namespace has. Its controls are not assessed on manifests that lack one. */
  presumes?: { type: GroupKind; name: string };
  /** The reason shown when it examined nothing. */
  skipReason: string;
  /** Takes the place of `skipReason` where it had subjects, and something else kept it from examining them. */
  whyPassedOver?(inputs: NoInfer<ValuesOf<Inputs>>): string | false;
  /** A pure function. It yields a result for everything that it examined. */
  run(inputs: ValuesOf<Inputs>, context: RunContext): Iterable<Result>;
}

export const defineCheck = <Inputs extends Views>(check: Check<Inputs>): Check => check;
