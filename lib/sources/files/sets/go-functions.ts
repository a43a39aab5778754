// The functions of Argo CD's and the Flux Operator's templates, in terms of Helm's.
const words = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Go's own, and those of slim-sprig that Helm has unchanged and whose result depends only on their arguments. */
export const SLIM_SPRIG = words(`
  and or not eq ne lt le gt ge len index slice print printf println html js urlquery
  trunc trim upper lower title substr repeat trimall trimAll trimSuffix trimPrefix contains hasPrefix hasSuffix quote
  squote cat indent nindent replace plural sha1sum sha256sum adler32sum toString atoi int64 int float64 seq toDecimal
  split splitList splitn toStrings until untilStep add1 add sub div mod mul biggest max min maxf minf ceil floor round
  join sortAlpha default empty coalesce all any compact mustCompact toJson toPrettyJson toRawJson mustFromJson
  mustToJson mustToPrettyJson mustToRawJson ternary kindOf kindIs deepEqual base dir clean ext isAbs b64enc b64dec
  b32enc b32dec tuple list dict get set unset hasKey pluck keys pick omit values append push mustAppend mustPush
  prepend mustPrepend first mustFirst rest mustRest last mustLast initial mustInitial reverse mustReverse uniq mustUniq
  without mustWithout has mustHas mustSlice concat dig chunk mustChunk fail duration regexMatch mustRegexMatch
  regexFindAll mustRegexFindAll regexFind mustRegexFind regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral
  mustRegexReplaceAllLiteral regexSplit mustRegexSplit regexQuoteMeta urlParse urlJoin typeOf typeIs`);

export const SPRIG = [
  ...SLIM_SPRIG,
  ...words(`
    abbrev abbrevboth untitle nospace initials swapcase snakecase camelcase kebabcase wrap wrapWith sha512sum add1f addf
    subf divf mulf merge mergeOverwrite mustMerge mustMergeOverwrite deepCopy mustDeepCopy semver semverCompare`),
];

/** A call of `name` becomes: `before`, the arguments, `after`. */
export type Replacements = Record<string, [before: string, after?: string]>;

/** Helm's own takes only a map, and hides its errors. */
export const FROM_JSON: Replacements = { fromJson: ['mustFromJson'] };

export const HELPERS = String.raw`
{{- define "normalize" -}}
  {{- regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." -}}
{{- end -}}

{{- /* The library gosimple/slug. It takes the text, the length, and whether to cut between words. */ -}}
{{- define "slug" -}}
  {{- $slug := index . 0 | trim -}}{{- $length := index . 1 -}}{{- $whole := index . 2 -}}
  {{- if regexMatch "[^[:ascii:]]" $slug }}{{ fail "slugify spells out letters that are not ASCII" }}{{ end -}}
  {{- $slug = regexReplaceAll "[\"']" $slug "" | replace "&" "and" | replace "@" "at" | lower -}}
  {{- if not $whole }}{{ $slug = trunc $length $slug }}{{ end -}}
  {{- $slug = regexReplaceAll "[^a-z0-9_]+" $slug "-" | trimAll "-_" -}}
  {{- if and $whole (gt $length 0) (gt (len $slug) $length) -}}
    {{- $slug = regexReplaceAll "-[^-]*$" (trunc (int (add1 $length)) $slug) "" | trunc $length -}}
  {{- end -}}
  {{- $slug -}}
{{- end -}}

{{- define "argo.slugify" -}}
  {{- $options := concat (initial .) (slice (list 50 true) (min 2 (len (initial .)))) -}}
  {{- include "slug" (prepend $options (include "normalize" (last .))) -}}
{{- end -}}

{{- define "flux.slugify" }}{{ include "slug" (list . 63 true) }}{{ end -}}

{{- /* Helm returns an error as the result. */ -}}
{{- define "yamlMap" }}{{ with (fromYaml .).Error }}{{ fail . }}{{ end }}{{ . }}{{ end -}}
{{- define "yamlList" -}}
  {{- with first (fromYamlArray .) }}{{ if hasPrefix "error " (toString .) }}{{ fail . }}{{ end }}{{ end }}{{ . -}}
{{- end -}}
`;
