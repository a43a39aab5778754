// The config's and the report's types come from their schemas. Spelt out, they need none of the schema library's types.
import ts from 'typescript';

const FORMAT =
  ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias | ts.TypeFormatFlags.MultilineObjectLiterals;

/** By file, its declarations with each type that a schema gives written in full. */
export function plainDeclarations(files: string[]): Map<string, string> {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const program = ts.createProgram(files, ts.parseJsonConfigFileContent(config, ts.sys, '.').options);
  const checker = program.getTypeChecker();
  const declarationOf = (alias: ts.TypeAliasDeclaration): string =>
    alias.type.getText().startsWith('z.')
      ? `export type ${alias.name.text} = ${checker.typeToString(checker.getTypeAtLocation(alias), undefined, FORMAT)};`
      : alias.getText();
  return new Map(
    files.map((file) => {
      const aliases = program.getSourceFile(file)?.statements.filter(ts.isTypeAliasDeclaration) ?? [];
      return [file, aliases.map(declarationOf).join('\n')];
    }),
  );
}
