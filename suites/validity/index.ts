export * from './api-version.ts';
export * from './applies.ts';
export * from './custom-resources.ts';
export * from './known-fields.ts';
export * from './starts.ts';
export * from './values.ts';
