export { declared, exist } from './exist.ts';
export { keys } from './keys.ts';
export { ports } from './ports.ts';
export { unique } from './unique.ts';
