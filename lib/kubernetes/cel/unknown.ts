/** Stands in an expression's input for a value that cannot be known. An expression that depends on it is unknown. */
export class Unknown {
  constructor(
    /** Completes the sentence "It depends on …". */
    readonly what: string,
    /** False if the field may not even exist. */
    readonly isPresent = true,
  ) {}
}

/** Under this key, a map has the Unknown that stands for all the keys that it does not list. */
export const OTHER_KEYS = Symbol('other keys');

export type CelFields = Record<string, unknown> & { [OTHER_KEYS]?: Unknown };
