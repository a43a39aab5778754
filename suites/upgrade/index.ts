export * from './crd-compatible.ts';
export * from './data-loss.ts';
export * from './immutable.ts';
export * from './olm-v1.ts';
export * from './rights.ts';
export * from './stored-objects.ts';
