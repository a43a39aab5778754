// validation/compiled-cel.ts loads this on demand.
export { expressionFaults } from './admission.ts';
export { schemaRuleFaults } from './crds.ts';
