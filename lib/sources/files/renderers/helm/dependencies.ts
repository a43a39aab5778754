export { prepareChart as withDependencies } from './prepare.ts';
