export * from './data-loss.ts';
export * from './rights.ts';
